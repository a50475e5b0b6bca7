// All that is needed to build, change and compare a list of metadata blocks.
#pragma once

#include "format/block_list.h"
#include "format/channel_mask.h"
#include "format/comment.h"
#include "format/merge.h"
#include "format/picture.h"
