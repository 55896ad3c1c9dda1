format: 1
kind: validation
time: '2027-01-02T18:19:59.182555+00:00'
method: hidden
examples:
- role: rejected
  sha256: 2dbf8fcb8a6b873c5ededc7b46421573300260403416682b265147f24d0240f0
  content: 37196c5d934cfa8a7373a66bd6712f3f1f37db836af7e6b56c1fa03382d525bf
result: fail
reason: The gates caught 0 of 1 hidden rejected examples, and passed 0 of 0 accepted.
candidates:
- dd022403c4314caadd2877c6fa635bcbb2777f43da1c0f08c4521343ff389e75
judged:
- content: 432a63449098417bec2d8d477e2feeb004960275bcfb79acd959482c76c13658
  paths:
  - build/page.png
gates:
- afed51a4b51272a1
tests:
- tests/test_it.py::test_page
guarded:
- 8149d2748958ba4129ae0584836399ed275293fe69537b21bb00fda891002428
- 9b8c714959f1eb1a778be09cc35699207a7b02b64881fb4ba8c8b542e4afc9c8
rejections:
- 8149d2748958ba4129ae0584836399ed275293fe69537b21bb00fda891002428
- 9b8c714959f1eb1a778be09cc35699207a7b02b64881fb4ba8c8b542e4afc9c8
