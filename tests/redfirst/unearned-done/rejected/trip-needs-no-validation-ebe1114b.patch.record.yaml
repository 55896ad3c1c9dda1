format: 1
reason: A tripped defect is done without validation
date: '2027-01-02'
sha256: ebe1114b054d74aa14e6dda76beaa1102bf7c7396c808a4673127e6afd065c43
deliberate: true
replaces: trip-needs-no-validation-0dc66859.patch
code: patch
