// ---- Checksums. ----

namespace detail {
// zlib's CRC-32 as eight hex digits. It takes eight bytes at a time, since a file may have a million.
inline std::string crc32(std::string_view bytes) {
    std::uint32_t tables[8][256];
    for (std::size_t entry = 0; entry < 8 * 256; ++entry) {
        std::uint32_t value =
            entry < 256 ? static_cast<std::uint32_t>(entry) : tables[entry / 256 - 1][entry % 256];
        for (int bit = 0; bit < 8; ++bit) value = (value >> 1) ^ (value & 1 ? 0xEDB88320u : 0u);
        tables[entry / 256][entry % 256] = value;
    }
    std::uint32_t state = 0xFFFFFFFFu;
    const auto* at = reinterpret_cast<const unsigned char*>(bytes.data());
    for (std::size_t blocks = bytes.size() / 8; blocks > 0; --blocks, at += 8) {
        state = tables[7][(state ^ at[0]) & 255] ^ tables[6][(state >> 8 ^ at[1]) & 255] ^
                tables[5][(state >> 16 ^ at[2]) & 255] ^ tables[4][state >> 24 ^ at[3]] ^ tables[3][at[4]] ^
                tables[2][at[5]] ^ tables[1][at[6]] ^ tables[0][at[7]];
    }
    for (std::size_t left = bytes.size() % 8; left > 0; --left)
        state = tables[0][(state ^ *at++) & 255] ^ state >> 8;
    std::string digits;
    for (int shift = 28; shift >= 0; shift -= 4) digits += "0123456789abcdef"[(~state >> shift) & 15];
    return digits;
}

// What a map's file should have under its last key, "crc32": that of the bytes before, less white space.
inline std::string checksumOfFile(std::string bytes) {
    bytes.resize((std::min)(bytes.rfind("\"crc32\""), bytes.size()));
    const auto isSpace = [](char c) { return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t'); };
    bytes.erase(std::remove_if(bytes.begin(), bytes.end(), isSpace), bytes.end());
    return crc32(bytes);
}
}  // namespace detail
