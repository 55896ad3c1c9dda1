format: 1
reason: The bar is cut off
date: '2027-01-02'
sha256: 9b8c714959f1eb1a778be09cc35699207a7b02b64881fb4ba8c8b542e4afc9c8
source: build/page.png
pictures:
- file: note-649badbd.png
  sha256: 649badbdb7035bead706fab125de5ef6017fb432369c80d72ba57b463681be62
references:
- for: tests/page.png
  file: page-793dd6fe.png
  sha256: 793dd6febf340dcf09e42436333b7f7516904ff1a359f03a79f6762db87b84fd
  test: tests/test_it.py::test_page
  places:
  - box: 20,16,16,6
