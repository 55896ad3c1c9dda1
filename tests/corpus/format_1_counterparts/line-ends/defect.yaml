about: bytes
