/* Seeded random numbers and hashes that are the same on every machine. The state is any uint64_t. */
#pragma once

#include <stdint.h>
#include <string.h>

/* SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint64_t random_bits(uint64_t *state)
{
    uint64_t z = *state += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
}

/* A hash with one more word in it. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    word ^= hash;
    return random_bits(&word);
}

/* The same for `count` words of 8 bytes, such as doubles, at any alignment. */
static inline uint64_t hash_words(uint64_t hash, const void *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        hash = hash_word(hash, word);
    }
    return hash;
}

static inline double random_uniform(uint64_t *state, double low, double high)
{
    return low + (high - low) * ((double)(random_bits(state) >> 11) * 0x1p-53);
}

/* Mean 0, deviation 1, bell-shaped and within 3.5: the sum of four uniform 16-bit numbers. It needs no libm.
 */
static inline double random_noise(uint64_t *state)
{
    const uint64_t bits = random_bits(state);
    const uint64_t pairs = (bits & 0x0000FFFF0000FFFFU) + ((bits >> 16) & 0x0000FFFF0000FFFFU);
    const int32_t sum = (int32_t)(uint32_t)(pairs + (pairs >> 32));
    return (sum - 2 * 65535) * (1.7320508075688772 / 65536);
}
