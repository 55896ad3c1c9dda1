format: 1
reason: Too low
date: '2027-01-02'
sha256: 2b0e92da675c87d7ce7aa6217db08c38b1b94b7db33ebdb64f65a26108445d3d
code: files
source: 49b11ddf7306e88ccff42d421ded7dfa50441095
references:
- file: rate-78788842
  sha256: 78788842bd0b927ec20cdd8d6a96d382251b095646f29d12a530cf184c049f8d
moved:
- from: src/rate.py
  to: src/tax.py
