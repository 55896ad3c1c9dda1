format: 1
reason: A validation covers rejections that came after it
date: '2027-01-02'
sha256: 83eb2aa35750154000552009a758aaf824121620a54780e99097aae18c7506f7
deliberate: true
replaces: old-validation-covers-925f365a.patch
code: patch
