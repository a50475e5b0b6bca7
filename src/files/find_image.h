// Finds the audio file that a cue sheet's FILE means.
#pragma once

#include "tags/cue_sheet.h"

// Returns its path, to be freed; or NULL. It lies in the sheet's folder or below it.
char *find_image(const char *sheet_path, const struct cue_file *file, struct failure *failure);
