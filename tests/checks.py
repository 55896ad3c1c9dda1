import pytest

from pytest_redfirst.measurement import CheckFailed


def failure(checker, *arguments, **options):
    with pytest.raises(CheckFailed) as caught:
        checker(*arguments, **options)
    return caught.value
