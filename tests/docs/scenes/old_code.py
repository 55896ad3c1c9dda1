import subprocess

PRICE = "def total(price, percent):\n    return price - percent\n"
FIXED = "def total(price, percent):\n    return price - price * percent / 100\n"
NO_CENTS = """\
--- a/shop/price.py
+++ b/shop/price.py
@@ -1,2 +1,2 @@
 def total(price, percent):
-    return price - price * percent / 100
+    return price - price * percent // 100
"""


def prepare(folder):
    (folder / "shop").mkdir()
    (folder / "shop" / "price.py").write_bytes(PRICE.encode())
    (folder / "pytest.ini").write_bytes(b"[pytest]\npythonpath = .\n")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add discounts"]):
        subprocess.run([*git, *arguments], cwd=folder, check=True)
    (folder / "shop" / "price.py").write_bytes(FIXED.encode())
    subprocess.run([*git, "commit", "-qam", "Take a percentage off"], cwd=folder, check=True)
    (folder / "no-cents.patch").write_bytes(NO_CENTS.encode())
