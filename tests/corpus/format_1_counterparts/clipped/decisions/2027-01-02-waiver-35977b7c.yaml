format: 1
kind: waiver
time: '2027-01-02T18:19:47.427813+00:00'
reason: A red header
references:
- for: tests/page.png
  old: page-793dd6fe.png
  sha256: dd022403c4314caadd2877c6fa635bcbb2777f43da1c0f08c4521343ff389e75
rejections:
- 9b8c714959f1eb1a778be09cc35699207a7b02b64881fb4ba8c8b542e4afc9c8
