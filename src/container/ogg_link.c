#include "container/ogg_link.h"

#include <inttypes.h>

#include "container/flac_audio.h"
#include "container/input.h"
#include "container/refusals.h"

enum { MAX_DEBRIS_BYTES = 1024 }; // too few to be a recording

void link_reader_init(struct link_reader *link, struct input *whole, uint64_t offset) {
    *link = (struct link_reader){.whole = whole};
    ogg_demuxer_init(&link->demuxer, &whole->source, offset, whole->options.ogg_serial);
}

void link_reader_free(struct link_reader *link) {
    input_close(link->flac);
    ogg_demuxer_free(&link->demuxer);
}

static void name_link(const struct link_reader *link, struct failure *failure) {
    const struct failure cause = *failure;
    if (link->number > 1)
        fail(failure, cause.status, "in link %zu of the chain: %s", link->number, cause.message);
}

static bool fail_at_gap(const struct ogg_link *pages, struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_INPUT,
                "an Ogg page is damaged or missing before byte %" PRIu64, pages->gap);
}

// ---- Opening ----

static bool refuse_link(const struct link_reader *link, flacuda_health *health,
                        struct failure *failure) {
    const struct ogg_link *pages = &link->demuxer.link;
    if (!pages->has_other_streams) {
        *health = pages->stray == OGG_NOWHERE ? FLACUDA_HEALTH_CUT_SHORT : FLACUDA_HEALTH_DAMAGED;
        return fail(failure, FLACUDA_ERROR_INPUT, "the first Ogg page is damaged or missing");
    }
    if (link->demuxer.wanted_serial)
        return fail(failure, FLACUDA_ERROR_INPUT, "no FLAC stream has the serial number %" PRIu64,
                    *link->demuxer.wanted_serial);
    return pages->lossy_codec ? refuse_lossy(failure, pages->lossy_codec)
                              : refuse_container(failure, "Ogg without FLAC");
}

static bool open_stream(struct link_reader *link, struct source stream, flacuda_health *health,
                        struct failure *failure) {
    const struct ogg_link *pages = &link->demuxer.link;
    if (!source_matches(&stream, 0, "fLaC", 4)) {
        source_release(&stream);
        if (pages->state == LINK_LACKS_FLAC)
            return refuse_link(link, health, failure);
        *health = FLACUDA_HEALTH_DAMAGED;
        return fail(failure, FLACUDA_ERROR_INPUT, "the metadata is damaged");
    }
    struct input_options options = link->whole->options;
    options.header_health = health;
    options.needs_length = false; // in a pipe, another link may follow
    link->flac = input_open_flac(stream, &options, failure);
    if (pages->bytes_before_gap >= (link->flac ? link->flac->facts.flac.frames_start : OGG_NOWHERE))
        return link->flac;
    input_close(link->flac);
    link->flac = NULL;
    *health = FLACUDA_HEALTH_DAMAGED;
    return fail_at_gap(pages, failure);
}

bool link_open_next(struct link_reader *link, flacuda_health *health, struct failure *failure) {
    struct ogg_demuxer *demuxer = &link->demuxer;
    input_close(link->flac);
    link->flac = NULL;
    link->losses_passed = 0;
    struct source stream;
    do {
        stream = ogg_demuxer_begin_link(demuxer);
        link->number++;
    } while (demuxer->wanted_serial && demuxer->link.state == LINK_LACKS_FLAC && demuxer->has_page);
    if (open_stream(link, stream, health, failure))
        return true;
    if (!demuxer->wanted_serial)
        name_link(link, failure);
    return false;
}

// ---- Passing on ----

static bool pass_on_health(struct link_reader *link, struct failure *failure) {
    const struct flac_health *own = &link->flac->facts.flac.health;
    struct flac_health *health = &link->whole->facts.flac.health;
    if (own->fault.status) {
        struct failure fault = own->fault;
        name_link(link, &fault);
        health_add_fault(health, own->state, &fault);
    }
    // The latest loss may have grown since it was passed on.
    for (size_t i = link->losses_passed - (link->losses_passed > 0); i < own->damage_count; i++) {
        const flacuda_damage lost = {link->start + own->damage[i].start,
                                     link->start + own->damage[i].end};
        if (!health_add_loss(health, lost, failure))
            return false;
    }
    link->losses_passed = own->damage_count;
    return true;
}

bool link_pass_on(struct link_reader *link, bool ok, struct failure *failure) {
    const struct input_facts *own = &link->flac->facts;
    struct input_facts *facts = &link->whole->facts;
    for (size_t i = 0; i < own->warnings.count; i++)
        warnings_add(&facts->warnings, "%s", own->warnings.texts[i]);
    facts->metadata_left_behind |= own->metadata_left_behind;
    facts->audio_left_behind |= own->audio_left_behind;
    if (!ok)
        name_link(link, failure);
    return pass_on_health(link, failure) && ok;
}

// ---- The end ----

static const struct flac_audio *audio_of(const struct link_reader *link) {
    return link->flac->state;
}

bool link_is_through(const struct link_reader *link) {
    return !link->flac || audio_of(link)->has_ended;
}

uint64_t link_length(const struct link_reader *link) {
    if (!link->flac)
        return 0;
    const struct flac_audio *audio = audio_of(link);
    const uint64_t samples = link->flac->facts.samples;
    return samples != FLACUDA_UNKNOWN_LENGTH
               ? samples
               : GREATER(audio->frames.cursor.position, audio->gap.end);
}

// Only its last page shows that a stream which states neither a length nor an MD5 is whole.
static bool lacks_its_end(const struct link_reader *link) {
    const struct streaminfo *info = &link->flac->facts.flac.info;
    return link->demuxer.link.state == LINK_IS_OPEN && !info->samples && !streaminfo_has_md5(info);
}

// Returns the kind of fault in `failure`, or FLACUDA_HEALTH_SOUND.
static flacuda_health find_fault(const struct link_reader *link, struct failure *failure) {
    const struct ogg_link *pages = &link->demuxer.link;
    const struct input_options *options = &link->whole->options;
    const bool was_read = link->flac && link_is_through(link);
    if (was_read && pages->gap != OGG_NOWHERE) {
        fail_at_gap(pages, failure);
    } else if (pages->stray != OGG_NOWHERE) {
        fail(failure, FLACUDA_ERROR_INPUT,
             "the Ogg stream at byte %" PRIu64 " has lost its first page", pages->stray);
    } else if (was_read && lacks_its_end(link) && !options->trust_frames) {
        fail(failure, FLACUDA_ERROR_INPUT,
             "the file is cut short after sample %" PRIu64
             "; --trust-frames takes the audio that the frames hold",
             link->start + link_length(link));
        return FLACUDA_HEALTH_CUT_SHORT;
    } else if (was_read && pages->junk_bytes >= MAX_DEBRIS_BYTES && !options->trust_frames &&
               !options->trust_chunk_sizes) {
        fail(failure, FLACUDA_ERROR_INPUT,
             "the bytes at offset %" PRIu64
             " are in no Ogg page, and may be audio; --trust-chunk-sizes leaves them out",
             pages->junk);
    } else {
        return FLACUDA_HEALTH_SOUND;
    }
    return FLACUDA_HEALTH_DAMAGED;
}

bool link_check_pages(struct link_reader *link, struct failure *failure) {
    const struct ogg_link *pages = &link->demuxer.link;
    struct input *whole = link->whole;
    ogg_demuxer_end_link(&link->demuxer);
    const flacuda_health state = find_fault(link, failure);
    if (state != FLACUDA_HEALTH_SOUND) {
        whole->facts.audio_left_behind = true;
        return health_add_fault(&whole->facts.flac.health, state, failure);
    }
    const bool is_cut = link->flac && lacks_its_end(link);
    whole->facts.audio_left_behind |= is_cut || pages->junk_bytes;
    if (whole->facts.flac.health.fault.status)
        return true;
    if (is_cut)
        reader_warn(whole, "the file is cut short; all that the frames hold is read");
    else if (pages->junk_bytes)
        reader_warn(whole, "left out: bytes that are in no Ogg page, at offset %" PRIu64,
                    pages->junk);
    return true;
}
