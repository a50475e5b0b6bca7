// A file's alternate data streams, which hold on NTFS what extended attributes hold elsewhere.
#pragma once

#include "os/file.h"

bool copy_streams(struct file from, struct file to, struct failure *failure);
