// What the problems' validators are written with. Like testlib, it insists on each space and line break.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <string>

inline void require(bool holds, const char *rule) {
    if (holds) return;
    std::fprintf(stderr, "%s\n", rule);
    std::exit(1);
}

// Reads up to the character `end`, and past it.
inline std::string read_word(char end) {
    std::string word;
    int letter;
    while ((letter = std::getchar()) > ' ') word += static_cast<char>(letter);
    require(!word.empty() && letter == end, "the spacing is wrong");
    return word;
}

inline long long read_number(long long least, long long most, char end) {
    std::string word = read_word(end);
    long long number = std::strtoll(word.c_str(), nullptr, 10);
    require(std::to_string(number) == word, "a word is no number");
    require(least <= number && number <= most, "a number is out of range");
    return number;
}

inline std::string read_letters(const char *letters, std::size_t least, std::size_t most) {
    std::string word = read_word('\n');
    require(word.find_first_not_of(letters) == std::string::npos, "a letter is not allowed");
    require(least <= word.size() && word.size() <= most, "a word has the wrong length");
    return word;
}

inline void read_list(long long count, long long least, long long most) {
    while (count--) read_number(least, most, count ? ' ' : '\n');
}

inline void read_end() { require(std::getchar() == EOF, "the input goes on"); }
