/* The entry points of libFuzzer. FUZZ_TARGET in the environment names the target. */
#include "plant/base/random.h"
#include "tests/fuzz/fuzz.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

static const struct fuzz_target *target;

int LLVMFuzzerInitialize(int *, char ***) // NOLINT(readability-non-const-parameter)
{
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && i < fuzz_target_count; i++)
        target = strcmp(fuzz_targets[i].name, name) == 0 ? &fuzz_targets[i] : target;
    FUZZ_REQUIRE(target);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct problem problem;
    fuzz_try(target, bytes, size, &problem);
    return 0;
}

/* Changed bytes seldom leave a text valid, so every other mutation puts an awkward number in place of one. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    static const char *const numbers[] = {"0",
                                          "-0",
                                          "1",
                                          "-1",
                                          "2",
                                          "7",
                                          "8",
                                          "9",
                                          "31",
                                          "32",
                                          "33",
                                          "63",
                                          "64",
                                          "65",
                                          "255",
                                          "256",
                                          "0.5",
                                          "0.01",
                                          "1e-4",
                                          "1e-9",
                                          "1e-300",
                                          "5e-324",
                                          "999",
                                          "1e5",
                                          "1e9",
                                          "1e18",
                                          "1e150",
                                          "1e308",
                                          "-1e9",
                                          "-1e308",
                                          "2147483648",
                                          "4294967295",
                                          "9223372036854775807",
                                          "18446744073709551615",
                                          "0/0",
                                          "nan"};
    uint64_t dice = seed;
    size_t start = size ? random_bits(&dice) % size : 0;
    while (start < size &&
           (!isdigit(bytes[start]) || (start && (isalnum(bytes[start - 1]) || bytes[start - 1] == '.'))))
        start++;
    size_t end = start;
    while (end < size && (isdigit(bytes[end]) || bytes[end] == '.'))
        end++;
    const char *number = numbers[random_bits(&dice) % COUNT_OF(numbers)];
    const size_t length = strlen(number), new_size = size - (end - start) + length;
    if (random_bits(&dice) % 2 || start == size || new_size > capacity || memchr(bytes, 0, size))
        return LLVMFuzzerMutate(bytes, size, capacity);
    memmove(bytes + start + length, bytes + end, size - end);
    memcpy(bytes + start, number, length); // NOLINT(bugprone-not-null-terminated-result)
    return new_size;
}
