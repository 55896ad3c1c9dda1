format: 1
reason: Again
date: '2027-01-02'
sha256: 8149d2748958ba4129ae0584836399ed275293fe69537b21bb00fda891002428
source: build/page.png
references:
- for: tests/page.png
  file: page-dd022403.png
  sha256: dd022403c4314caadd2877c6fa635bcbb2777f43da1c0f08c4521343ff389e75
unpinned:
- for: tests/page.png
  file: page-dd022403.png
  sha256: dd022403c4314caadd2877c6fa635bcbb2777f43da1c0f08c4521343ff389e75
  test: tests/test_it.py::test_page
  places:
  - box: 0,0,48,22
  reason: The header is not the complaint
  date: '2027-01-02'
where: 20,16,16,6
