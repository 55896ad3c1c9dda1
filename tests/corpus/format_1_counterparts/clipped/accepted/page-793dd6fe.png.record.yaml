format: 1
date: '2027-01-02'
sha256: 793dd6febf340dcf09e42436333b7f7516904ff1a359f03a79f6762db87b84fd
source: build/page.png
retired:
  reason: A red header
  date: '2027-01-02'
  approved: true
