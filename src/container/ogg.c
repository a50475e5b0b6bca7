// Reads Ogg FLAC. The links of a chain are read one after another, as one stream.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "container/flac_verdict.h"
#include "container/input.h"
#include "container/ogg_link.h"

struct ogg_input {
    uint64_t offset; // of the first page
    struct link_reader link;
    bool is_link_finished, has_ended;
    bool lacks_md5, is_unproved; // some link does, or is
    uint64_t reached;            // the end of the latest read
};

// ---- From link to link ----

// Where damage is listed or salvaged, a fault that has been recorded ends only its link.
static bool goes_on_after(struct input *input, const struct failure *failure) {
    return input->options.on_damage != DAMAGE_FAILS && failure->status == FLACUDA_ERROR_INPUT &&
           input->facts.flac.health.fault.status;
}

static void note_other_streams(struct input *input, const struct link_reader *link) {
    const bool is_chosen = input->options.ogg_serial;
    if (!link->demuxer.link.has_other_streams && !(is_chosen && link->number > 1))
        return;
    input->facts.audio_left_behind = true;
    if (!is_chosen)
        reader_warn(input, "left out: the Ogg streams beside the first that is FLAC");
}

static void note_chain(struct input *input, const struct input *link) {
    struct input_facts *facts = &input->facts;
    facts->is_chain = facts->metadata_left_behind = true;
    memset(facts->flac.info.md5, 0, MD5_BYTES);
    if (link && !input->tags.is_test && !block_list_equal(&facts->blocks, &link->facts.blocks))
        reader_warn(input, "left out: the tags of all but the chain's first link");
}

static bool finish_link(struct input *input, struct failure *failure) {
    struct ogg_input *ogg = input->state;
    struct link_reader *link = &ogg->link;
    if (ogg->is_link_finished || !link->flac)
        return true;
    ogg->is_link_finished = true;
    const bool ok = link_pass_on(link, input_finish(link->flac, failure), failure);
    const flacuda_health state = link->flac->facts.flac.health.state;
    ogg->lacks_md5 |= state == FLACUDA_HEALTH_NO_MD5;
    ogg->is_unproved |= state == FLACUDA_HEALTH_UNKNOWN;
    return ok || goes_on_after(input, failure);
}

static bool check_pages(struct input *input, struct failure *failure) {
    struct ogg_input *ogg = input->state;
    return link_check_pages(&ogg->link, failure) || goes_on_after(input, failure);
}

static bool check_format(struct input *input, const struct link_reader *link,
                         struct failure *failure) {
    return same_format(link->flac->facts.format, input->facts.format) ||
           input->options.on_damage == DAMAGE_IS_LISTED ||
           fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                "the format changes in link %zu of the chain; -d --serial-number=%" PRIu32
                " decodes that link alone, and %" PRIu32 " the first",
                link->number, link->demuxer.link.serial, input->facts.ogg_serial);
}

static bool enter_next_link(struct input *input, struct failure *failure) {
    struct ogg_input *ogg = input->state;
    struct link_reader *link = &ogg->link;
    if (!finish_link(input, failure) || !check_pages(input, failure))
        return false;
    ogg->has_ended = !link->demuxer.has_page;
    if (ogg->has_ended)
        return true;
    flacuda_health health = FLACUDA_HEALTH_UNKNOWN;
    link->start += link_length(link);
    ogg->is_link_finished = false;
    const bool is_open = link_open_next(link, &health, failure);
    note_other_streams(input, link);
    if (!is_open && link->demuxer.wanted_serial && link->demuxer.link.state == LINK_LACKS_FLAC)
        return ogg->has_ended = true;
    note_chain(input, link->flac);
    if (is_open)
        return link_pass_on(link, true, failure) && check_format(input, link, failure);
    if (health)
        health_add_fault(&input->facts.flac.health, health, failure);
    input->facts.audio_left_behind = true;
    return health && goes_on_after(input, failure);
}

static bool enter_first_link(struct input *input, struct failure *failure) {
    struct ogg_input *ogg = input->state;
    link_reader_free(&ogg->link);
    link_reader_init(&ogg->link, input, ogg->offset);
    ogg->is_link_finished = ogg->has_ended = false;
    flacuda_health health = FLACUDA_HEALTH_UNKNOWN;
    const bool is_open = link_open_next(&ogg->link, &health, failure);
    if (input->options.header_health && !is_open)
        *input->options.header_health = health;
    return is_open && link_pass_on(&ogg->link, true, failure);
}

// ---- Reading ----

// A link in another format gives no samples. Only a test gets past check_format, to decode it.
static bool read_link(struct input *input, uint64_t position, size_t samples, uint8_t *pcm,
                      size_t *got, struct failure *failure) {
    struct ogg_input *ogg = input->state;
    struct link_reader *link = &ogg->link;
    *got = 0;
    if (!link->flac)
        return true;
    if (!check_format(input, link, failure))
        return false;
    const bool ok = same_format(link->flac->facts.format, input->facts.format)
                        ? input_read(link->flac, position - link->start, samples, pcm, got, failure)
                        : flac_check_to_end(link->flac->state, failure);
    ogg->is_link_finished &= !*got; // a read has gone back
    if (link_pass_on(link, ok, failure))
        return true;
    if (input->facts.samples != FLACUDA_UNKNOWN_LENGTH || !goes_on_after(input, failure))
        return false;
    *got = 0;
    ogg->is_link_finished = true;
    return true;
}

// The last link of a file is finished only with the input, since the engine may still be hashing.
static bool is_in_last_link(const struct input *input) {
    const struct ogg_input *ogg = input->state;
    return ogg->has_ended || (input->source.seekable && !ogg->link.demuxer.has_page);
}

static bool read_ogg(struct input *input, uint64_t position, size_t samples, uint8_t *pcm,
                     size_t *got, struct failure *failure) {
    struct ogg_input *ogg = input->state;
    const size_t sample_bytes = SAMPLE_BYTES(input->facts.format);
    const bool is_lost =
        !ogg->link.flac && !ogg->has_ended && input->options.on_damage == DAMAGE_FAILS;
    if ((position < ogg->link.start || is_lost) && !enter_first_link(input, failure))
        return false;
    for (*got = 0;;) {
        size_t count;
        // A link that gave fewer samples than it has leaves a gap, which is closed.
        ogg->link.start = LESSER(ogg->link.start, position + *got);
        if (!read_link(input, position + *got, samples - *got, pcm + *got * sample_bytes, &count,
                       failure))
            return false;
        *got += count;
        ogg->reached = position + *got;
        if (*got == samples || is_in_last_link(input))
            return true;
        if (!enter_next_link(input, failure))
            return false;
    }
}

static bool finish_ogg(struct input *input, struct failure *failure) {
    struct ogg_input *ogg = input->state;
    struct flac_health *health = &input->facts.flac.health;
    uint8_t next[FLAC_MAX_CHANNELS * sizeof(int32_t)];
    size_t more = 0;
    if (!is_in_last_link(input) && ogg->reached == ogg->link.start + link_length(&ogg->link) &&
        !read_ogg(input, ogg->reached, 1, next, &more, failure))
        return false;
    if (!more && !finish_link(input, failure))
        return false;
    const bool is_through = !more && is_in_last_link(input) && link_is_through(&ogg->link);
    if (is_through && !ogg->has_ended && !check_pages(input, failure))
        return false;
    if (health->fault.status) {
        *failure = health->fault;
        return input->options.on_damage == DAMAGE_IS_SALVAGED;
    }
    if (is_through && !ogg->is_unproved)
        health->state = ogg->lacks_md5 ? FLACUDA_HEALTH_NO_MD5 : FLACUDA_HEALTH_SOUND;
    return true;
}

static struct flac_audio *sole_audio(const struct input *input) {
    const struct ogg_input *ogg = input->state;
    const bool is_sole = is_in_last_link(input) && !input->facts.is_chain && ogg->link.flac;
    return is_sole && input->source.seekable ? ogg->link.flac->state : NULL;
}

static void release_ogg(void *state) {
    link_reader_free(&((struct ogg_input *)state)->link);
}

// ---- Opening ----

// The samples in the links from `offset` on, or FLACUDA_UNKNOWN_LENGTH. Whatever stands in the way
// is reported when it is read.
static uint64_t count_later_samples(struct input *input, uint64_t offset) {
    struct link_reader link;
    link_reader_init(&link, input, offset);
    uint64_t samples = 0;
    do {
        const bool is_open = link_open_next(&link, &(flacuda_health){0}, &(struct failure){0});
        if (!is_open && link.demuxer.wanted_serial && link.demuxer.link.state == LINK_LACKS_FLAC)
            break;
        note_chain(input, link.flac);
        const bool is_known = is_open && input_length_is_backed(link.flac) &&
                              same_format(link.flac->facts.format, input->facts.format);
        samples = is_known ? samples + link.flac->facts.samples : FLACUDA_UNKNOWN_LENGTH;
    } while (link.demuxer.has_page && samples != FLACUDA_UNKNOWN_LENGTH);
    link_reader_free(&link);
    return samples;
}

static void find_length(struct input *input, const struct link_reader *first) {
    struct input_facts *facts = &input->facts;
    facts->expected_samples = facts->flac.info.samples;
    if (!input->source.seekable)
        return;
    if (!first->demuxer.has_page) {
        facts->samples = first->flac->facts.samples;
        return;
    }
    const uint64_t later = count_later_samples(input, first->demuxer.page_offset);
    const bool is_known = later != FLACUDA_UNKNOWN_LENGTH && input_length_is_backed(first->flac);
    facts->flac.info.samples = is_known ? first->flac->facts.samples + later : 0;
    // A test goes on past a link that is cut short.
    if (is_known && input->options.on_damage != DAMAGE_IS_LISTED)
        facts->samples = facts->flac.info.samples;
}

static bool copy_header(struct input_facts *facts, const struct input_facts *link,
                        struct failure *failure) {
    facts->format = link->format;
    facts->padding_bytes = link->padding_bytes;
    facts->text_was_converted |= link->text_was_converted;
    facts->flac.info = link->flac.info;
    facts->flac.frames_start = link->flac.frames_start;
    facts->flac.frames_end = link->flac.frames_end;
    for (size_t i = 0; i < link->blocks.count; i++) {
        const struct block *block = &link->blocks.blocks[i];
        if (!block_list_add(&facts->blocks, block->type, block->body, block->bytes, failure))
            return false;
    }
    return true;
}

static bool open_ogg(struct input *input, uint64_t start, struct failure *failure) {
    static const struct sample_reader reader = {
        .read = read_ogg, .finish = finish_ogg, .release = release_ogg, .sole_audio = sole_audio};
    struct input_facts *facts = &input->facts;
    struct ogg_input *ogg = reader_attach(input, &reader, sizeof *ogg, failure);
    if (!ogg)
        return false;
    ogg->offset = start;
    if (!enter_first_link(input, failure) || !copy_header(facts, &ogg->link.flac->facts, failure))
        return false;
    facts->is_flac = facts->is_ogg = true;
    facts->ogg_serial = ogg->link.demuxer.link.serial;
    note_other_streams(input, &ogg->link);
    find_length(input, &ogg->link);
    return true;
}

static bool ogg_begins_at(struct source *source, uint64_t start) {
    return source_matches(source, start, "OggS", 4);
}

const struct container_reader ogg_reader = {
    .begins_at = ogg_begins_at, .open = open_ogg, .keeps_foreign_metadata = true};
