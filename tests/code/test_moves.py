from pytest_redfirst.old_code.moves import likely_moves

SOURCE = b"def total(price):\n    tax = 1\n    return price + tax\n"


def moves(project, **files):
    names = [name.replace("__", "/") + ".py" for name in files]
    for name, content in zip(names, files.values(), strict=True):
        project.write(name, content)
    return likely_moves({"shop/price.py": SOURCE, "shop/new.py": None}, project.root, names)


def test_a_file_that_was_only_edited_has_not_moved(project):
    assert moves(project, shop__price=SOURCE + b"more = 1\n", shop__copy=SOURCE) == []


def test_a_file_that_left_a_stub_behind_has_moved(project):
    found = moves(project, shop__price=b"from .core import total\n", shop__core=SOURCE.replace(b"1", b"2"))
    assert found == [("shop/price.py", "shop/core.py")]


def test_a_package_moves_as_a_whole(project):
    assert moves(project, src__shop__price=SOURCE) == [("shop", "src/shop")]


def test_a_file_that_is_gone_has_no_new_name_and_a_test_is_never_taken_for_it(project):
    assert moves(project, tests__helper=SOURCE, shop__other=b"a = 1\n") == [("shop/price.py", "")]
