"""The 64-bit XXH3 hash, which the standard library lacks."""

MASK = 2**64 - 1
PRIME32 = (0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D)
PRIME64 = (
    0x9E3779B185EBCA87,
    0xC2B2AE3D27D4EB4F,
    0x165667B19E3779F9,
    0x85EBCA77C2B2AE63,
    0x27D4EB2F165667C5,
)
MIX = (0x165667919E3779F9, 0x9FB21C651E98DF25)
SECRET = bytes.fromhex(
    "b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671f"
    "cb79e64eccc0e578825ad07dccff7221b8084674f743248ee03590e6813a264c"
    "3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8"
    "a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364"
    "eac5ac8334d3ebc3c581a0fffa1363eb170ddd51b7f0da49d316552629d4689e"
    "2b16be587d47a1fc8ff8b8d17ad031ce45cb3a8f95160428afd7fbcabb4b407e"
)


def xxh3(data: bytes, seed: int = 0) -> int:
    if len(data) <= 3:
        return _tiny(data, seed)
    if len(data) <= 8:
        return _small(data, seed)
    if len(data) <= 16:
        return _short(data, seed)
    return _medium(data, seed) if len(data) <= 240 else _long(data, seed)


def _word(data: bytes, start: int, size: int = 8) -> int:
    return int.from_bytes(data[start : start + size], "little")


def _swap(number: int, size: int) -> int:
    return int.from_bytes(number.to_bytes(size, "little"), "big")


def _fold(a: int, b: int) -> int:
    product = (a & MASK) * (b & MASK)
    return product & MASK ^ product >> 64


def _avalanche(value: int) -> int:
    value &= MASK
    value = (value ^ value >> 37) * MIX[0] & MASK
    return value ^ value >> 32


def _tiny(data: bytes, seed: int) -> int:
    if data:
        packed = data[-1] | len(data) << 8 | data[0] << 16 | data[len(data) // 2] << 24
        value = packed ^ ((_word(SECRET, 0, 4) ^ _word(SECRET, 4, 4)) + seed) & MASK
    else:
        value = seed ^ _word(SECRET, 56) ^ _word(SECRET, 64)
    value = (value ^ value >> 33) * PRIME64[1] & MASK
    value = (value ^ value >> 29) * PRIME64[2] & MASK
    return value ^ value >> 32


def _small(data: bytes, seed: int) -> int:
    seed ^= _swap(seed % 2**32, 4) << 32
    packed = _word(data, len(data) - 4, 4) | _word(data, 0, 4) << 32
    value = packed ^ ((_word(SECRET, 8) ^ _word(SECRET, 16)) - seed) & MASK
    value ^= (value << 49 | value >> 15) ^ (value << 24 | value >> 40)
    value = value * MIX[1] & MASK
    value = (value ^ (value >> 35) + len(data)) * MIX[1] & MASK
    return value ^ value >> 28


def _short(data: bytes, seed: int) -> int:
    low = _word(data, 0) ^ ((_word(SECRET, 24) ^ _word(SECRET, 32)) + seed) & MASK
    high = _word(data, len(data) - 8) ^ ((_word(SECRET, 40) ^ _word(SECRET, 48)) - seed) & MASK
    return _avalanche(len(data) + _swap(low, 8) + high + _fold(low, high))


def _medium(data: bytes, seed: int) -> int:
    def mix(start: int, secret: int) -> int:
        return _fold(
            _word(data, start) ^ (_word(SECRET, secret) + seed),
            _word(data, start + 8) ^ (_word(SECRET, secret + 8) - seed),
        )

    length = len(data)
    value = length * PRIME64[0]
    if length <= 128:
        for i in range((length + 31) // 32):
            value += mix(16 * i, 32 * i) + mix(length - 16 * (i + 1), 32 * i + 16)
        return _avalanche(value)
    value = _avalanche(value + sum(mix(16 * i, 16 * i) for i in range(8)))
    value += sum(mix(16 * i, 16 * (i - 8) + 3) for i in range(8, length // 16))
    return _avalanche(value + mix(length - 16, 119))


def _long(data: bytes, seed: int) -> int:
    words = (_word(SECRET, 8 * i) + (-seed if i % 2 else seed) for i in range(24))
    secret = b"".join((word & MASK).to_bytes(8, "little") for word in words)
    lanes = [PRIME32[2], *PRIME64[:4], PRIME32[1], PRIME64[4], PRIME32[0]]

    def accumulate(start: int, secret_start: int) -> None:
        for i in range(8):
            word = _word(data, start + 8 * i)
            high, low = divmod(word ^ _word(secret, secret_start + 8 * i), 2**32)
            lanes[i ^ 1] = (lanes[i ^ 1] + word) & MASK
            lanes[i] = (lanes[i] + high * low) & MASK

    for stripe in range((len(data) - 1) // 64):
        accumulate(64 * stripe, 8 * (stripe % 16))
        if stripe % 16 == 15:
            for i, lane in enumerate(lanes):
                lanes[i] = (lane ^ lane >> 47 ^ _word(secret, 128 + 8 * i)) * PRIME32[0] & MASK
    accumulate(len(data) - 64, 121)
    keyed = [lane ^ _word(secret, 11 + 8 * i) for i, lane in enumerate(lanes)]
    return _avalanche(len(data) * PRIME64[0] + sum(map(_fold, keyed[::2], keyed[1::2])))
