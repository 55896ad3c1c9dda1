format: 1
reason: The label of the save button is cut off
date: '2027-01-02'
sha256: 49b7567873c8fc8ac22018c806c4584b7785d83bff036d87b4f3b1751e86cfd7
source: settings.png
