#include "container/apple_layout.h"

#include "base/bytes.h"
#include "base/portable.h"
#include "container/set_facts.h"

enum { TAG_LIST = 0, TAG_BITMAP = 1, TAG_DISCRETE = 147, TAG_UNKNOWN = 0xFFFF };

// Labels of speakers, abbreviated as Apple does. The first 18 are in the order of a mask's bits.
// clang-format off
enum label {
    UNUSED, L, R, C, LFE, LS, RS, LC, RC, CS, LSD, RSD, TS, VHL, VHC, VHR, TBL, TBC, TBR,
    RLS = 33, RRS, LT = 38, RT, MONO = 42, CSD = 44, LTR = 52, CTR, RTR, LSS, RSS, LBS = 63, RBS,
    XY_X = 206, XY_Y, BINAURAL_L, BINAURAL_R, HEADPHONES_L = 301, HEADPHONES_R, DISCRETE = 400,
};
// clang-format on

// Every tag of up to 8 channels whose speakers a mask can name.
static const struct {
    uint8_t tag, labels[FLAC_MAX_CHANNELS];
} tagged_lists[] = {
    {100, {C}},
    {101, {L, R}},
    {102, {L, R}},
    {103, {LT, RT}},
    {105, {L, R}},
    {106, {L, R}},
    {108, {L, R, LS, RS}},
    {109, {L, R, LS, RS, C}},
    {110, {L, R, LS, RS, C, CS}},
    {111, {L, R, RLS, RRS, C, CS, LSD, RSD}},
    {112, {L, R, RLS, RRS, VHL, VHR, TBL, TBR}},
    {113, {L, R, C}},
    {114, {C, L, R}},
    {115, {L, R, C, CS}},
    {116, {C, L, R, CS}},
    {117, {L, R, C, LS, RS}},
    {118, {L, R, LS, RS, C}},
    {119, {L, C, R, LS, RS}},
    {120, {C, L, R, LS, RS}},
    {121, {L, R, C, LFE, LS, RS}},
    {122, {L, R, LS, RS, C, LFE}},
    {123, {L, C, R, LS, RS, LFE}},
    {124, {C, L, R, LS, RS, LFE}},
    {125, {L, R, C, LFE, LS, RS, CS}},
    {126, {L, R, C, LFE, LS, RS, LC, RC}},
    {127, {C, LC, RC, L, R, LS, RS, LFE}},
    {128, {L, R, C, LFE, LS, RS, RLS, RRS}},
    {129, {L, R, LS, RS, C, LFE, LC, RC}},
    {131, {L, R, CS}},
    {132, {L, R, LS, RS}},
    {133, {L, R, LFE}},
    {134, {L, R, LFE, CS}},
    {135, {L, R, LFE, LS, RS}},
    {136, {L, R, C, LFE}},
    {137, {L, R, C, LFE, CS}},
    {138, {L, R, LS, RS, LFE}},
    {139, {L, R, LS, RS, C, CS}},
    {140, {L, R, LS, RS, C, RLS, RRS}},
    {141, {C, L, R, LS, RS, CS}},
    {142, {C, L, R, LS, RS, CS, LFE}},
    {143, {C, L, R, LS, RS, RLS, RRS}},
    {144, {C, L, R, LS, RS, RLS, RRS, CS}},
    {148, {L, R, LS, RS, C, LC, RC}},
    {149, {C, LFE}},
    {150, {L, C, R}},
    {151, {L, C, R, CS}},
    {152, {L, C, R, LFE}},
    {153, {L, R, CS, LFE}},
    {154, {L, C, R, CS, LFE}},
    {155, {L, C, R, LS, RS, CS}},
    {156, {L, C, R, LS, RS, RLS, RRS}},
    {157, {L, C, R, LS, RS, LFE, CS}},
    {158, {L, C, R, LS, RS, LFE, TS}},
    {159, {L, C, R, LS, RS, LFE, VHC}},
    {160, {L, C, R, LS, RS, LFE, RLS, RRS}},
    {161, {L, C, R, LS, RS, LFE, LC, RC}},
    {162, {L, C, R, LS, RS, LFE, LSD, RSD}},
    {164, {L, C, R, LS, RS, LFE, VHL, VHR}},
    {165, {L, C, R, LS, RS, LFE, CS, TS}},
    {166, {L, C, R, LS, RS, LFE, CS, VHC}},
    {167, {L, C, R, LS, RS, LFE, TS, VHC}},
    {168, {C, L, R, LFE}},
    {169, {C, L, R, CS, LFE}},
    {170, {LC, RC, L, R, LS, RS}},
    {171, {C, L, R, RLS, RRS, TS}},
    {172, {C, CS, L, R, RLS, RRS}},
    {173, {LC, RC, L, R, LS, RS, LFE}},
    {174, {C, L, R, RLS, RRS, TS, LFE}},
    {175, {C, CS, L, R, RLS, RRS, LFE}},
    {176, {LC, C, RC, L, R, LS, RS}},
    {177, {LC, C, RC, L, R, LS, RS, LFE}},
    {178, {LC, RC, L, R, LS, RS, RLS, RRS}},
    {179, {LC, C, RC, L, R, LS, CS, RS}},
    {182, {C, L, R, LS, RS, LFE, CS}},
    {183, {C, L, R, LS, RS, RLS, RRS, LFE}},
    {184, {C, L, R, LS, RS, LFE, VHL, VHR}},
    {185, {L, R, RLS, RRS}},
    {186, {L, R, C, RLS, RRS}},
    {187, {L, R, C, LFE, RLS, RRS}},
    {188, {L, R, C, LFE, CS, LS, RS}},
    {189, {L, R, C, LFE, RLS, RRS, LS, RS}},
    {197, {L, R, CS, C}},
    {198, {L, R, LS, RS, CS, C}},
    {199, {L, R, LS, RS, CS, C, LFE}},
    {200, {L, C, R, LS, CS, RS, LFE}},
    {201, {L, R, LS, RS, RLS, RRS, C, LFE}},
    {205, {L, R, C, LFE, LS, RS, VHL, VHR}},
    {212, {L, C, R, RLS, RRS}},
    {213, {L, C, R, RLS, RRS, LFE}},
    {214, {L, C, R, LS, RS, CS, LFE}},
    {215, {L, C, R, LS, RS, RLS, RRS, LFE}},
    {216, {L, R, RLS, RRS, C}},
    {217, {L, R, RLS, RRS, C, LFE}},
    {218, {L, R, LS, RS, C, CS, LFE}},
    {219, {L, R, RLS, RRS, LS, RS, C, LFE}},
};

// A label's bit in a channel mask, or 0 if it has none. The surround pair, LS and RS, is given the
// back speakers here; place_labels may move it to the sides.
static uint32_t speaker_of(uint32_t label) {
    static const uint16_t synonyms[][2] = {
        {RLS, LS},       {RRS, RS},       {LT, L},           {RT, R},           {MONO, C},
        {CSD, CS},       {LTR, TBL},      {CTR, TBC},        {RTR, TBR},        {LSS, LSD},
        {RSS, RSD},      {LBS, LS},       {RBS, RS},         {XY_X, L},         {XY_Y, R},
        {BINAURAL_L, L}, {BINAURAL_R, R}, {HEADPHONES_L, L}, {HEADPHONES_R, R},
    };
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (label == synonyms[i][0])
            label = synonyms[i][1];
    return label >= L && label <= TBR ? 1U << (label - L) : 0;
}

static bool names_no_speaker(uint32_t label) {
    const bool is_numbered = label >> 16 == 1, is_unknown = label == UINT32_MAX;
    return label == UNUSED || label == DISCRETE || is_numbered || is_unknown;
}

// The surround pair moves to the sides where another pair is behind it, and in 5.0, 5.1 and 6.1,
// where FLAC's own layouts have it there.
static bool surround_is_at_the_sides(const uint32_t *labels, uint32_t channels) {
    uint32_t others = 0;
    for (uint32_t i = 0; i < channels; i++)
        if (labels[i] != LS && labels[i] != RS)
            others |= speaker_of(labels[i]);
    return others & (SPEAKER_BACK_LEFT | SPEAKER_BACK_RIGHT) ||
           (others | SPEAKER_SIDE_LEFT | SPEAKER_SIDE_RIGHT) == implied_channel_mask(channels);
}

// A lone channel cannot be on the wrong speaker, so it loses only its label.
static bool refuse_layout(struct input *input, struct failure *failure) {
    if (input->facts.format.channels > 1)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "FLAC cannot express this speaker layout; --channel-map=none keeps the "
                    "channels as they are, and stores no layout");
    tags_leave_behind(&input->tags, "the speaker layout");
    return true;
}

static bool place_labels(struct input *input, const uint32_t *labels, struct speakers *speakers,
                         struct failure *failure) {
    const uint32_t channels = input->facts.format.channels;
    const bool at_the_sides = surround_is_at_the_sides(labels, channels);
    uint32_t placed[FLAC_MAX_CHANNELS], taken = 0;
    for (uint32_t i = 0; i < channels; i++) {
        const uint32_t label = labels[i];
        const bool moves = at_the_sides && (label == LS || label == RS);
        placed[i] = speaker_of(moves ? label - LS + LSD : label);
        if (placed[i] ? placed[i] & taken : !names_no_speaker(label))
            return refuse_layout(input, failure);
        taken |= placed[i];
        if (label == LT)
            tags_leave_behind(&input->tags, "the mark of matrix stereo");
    }
    *speakers = speakers_from_list(channels, placed);
    return true;
}

static bool drop_layout(struct input *input, struct speakers *speakers) {
    *speakers = facts_drop_layout(input, "the speaker layout");
    return true;
}

static bool read_tag(struct input *input, uint32_t tag, struct speakers *speakers,
                     struct failure *failure) {
    uint32_t labels[FLAC_MAX_CHANNELS] = {UNUSED}, count = 0;
    if (tag == TAG_DISCRETE || tag == TAG_UNKNOWN)
        return place_labels(input, labels, speakers, failure);
    for (size_t i = 0; i < COUNT_OF(tagged_lists); i++)
        if (tagged_lists[i].tag == tag)
            for (; count < FLAC_MAX_CHANNELS && tagged_lists[i].labels[count]; count++)
                labels[count] = tagged_lists[i].labels[count];
    if (!count)
        return refuse_layout(input, failure);
    return count == input->facts.format.channels ? place_labels(input, labels, speakers, failure)
                                                 : drop_layout(input, speakers);
}

static bool read_bitmap(struct input *input, uint32_t bitmap, struct speakers *speakers,
                        struct failure *failure) {
    enum { BEYOND_A_MASK = 0x7E00000 }; // speakers overhead for which a channel mask has no bit
    if (bitmap & BEYOND_A_MASK &&
        (uint32_t)__builtin_popcount(bitmap) == input->facts.format.channels)
        return refuse_layout(input, failure);
    *speakers = facts_check_mask(input, bitmap);
    return true;
}

static bool read_list(struct input *input, struct view body, struct speakers *speakers,
                      struct failure *failure) {
    const uint32_t channels = input->facts.format.channels;
    if (load_be(body.bytes + 8, 4) != channels ||
        body.count < APPLE_LAYOUT_HEADER_BYTES + channels * APPLE_SPEAKER_BYTES)
        return drop_layout(input, speakers);
    const uint8_t *entry = body.bytes + APPLE_LAYOUT_HEADER_BYTES;
    uint32_t labels[FLAC_MAX_CHANNELS];
    for (uint32_t i = 0; i < channels; i++, entry += APPLE_SPEAKER_BYTES)
        labels[i] = (uint32_t)load_be(entry, 4);
    return place_labels(input, labels, speakers, failure);
}

bool apple_layout_read(struct input *input, struct view body, struct speakers *speakers,
                       struct failure *failure) {
    *speakers = speakers_implied(input->facts.format.channels);
    if (body.count < APPLE_LAYOUT_HEADER_BYTES)
        return drop_layout(input, speakers);
    const uint32_t tag = (uint32_t)load_be(body.bytes, 2);
    if (tag == TAG_LIST)
        return read_list(input, body, speakers, failure);
    if (tag == TAG_BITMAP)
        return read_bitmap(input, (uint32_t)load_be(body.bytes + 4, 4), speakers, failure);
    return read_tag(input, tag, speakers, failure);
}

uint8_t *apple_layout_store(uint8_t *out, uint32_t channels, uint32_t mask) {
    out = store_be(out, mask ? TAG_BITMAP : TAG_DISCRETE, 2);
    out = store_be(out, mask ? 0 : channels, 2);
    out = store_be(out, mask, 4);
    return store_be(out, 0, 4); // no list follows
}
