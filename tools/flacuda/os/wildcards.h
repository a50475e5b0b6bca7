// Wildcards in the names of inputs, where the shell leaves them to the program.
#pragma once

// Gives `take` each path that the word matches, in order; or the word itself, if there is none.
// The paths last as long as the process.
void expand_wildcards(const char *word, void (*take)(const char *path));
