"""A pytest plug-in with which the command's tests, started from Linux, try flacuda.exe.

It skips those that need what Windows lacks, or what Wine does not pass on from Linux. The tests in
this folder make the same checks in Windows' own ways.
"""

import os
import resource
import sys
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parent.parent / "files"))

import injection

# Patterns of FILE::TEST[CASE], without the folder and the prefixes "test_".
SKIPPED = {
    "Windows has no modes, groups or user numbers": [
        "access::*",
        "contents::defaults_are_those_of_flac",
        "decoding::times_and_access",
        "in_place::keeps_the_owner",
        "in_place::keeps_times_and_permissions",
        "options::modtime_and_permissions",
        "folder_contents::such_a_file_fails_if_it_cannot_be_opened",
    ],
    "Windows has no limits on descriptors or on a file's size": [
        "descriptors::*",
        "faults::file_size_limit*",
        "gain::an_album_of_1000_files_needs_few_descriptors",
        "signals::a_limit_on_file_size_is_an_error",
    ],
    "Windows has no signals": [
        "faults::signal*",
        "signals::a_signal_*",
    ],
    "Windows has no locales of bytes, and no names with control characters or a last space": [
        "folders::nuls_allow_any_name",
        "lists::a_name_is_taken_as_it_stands*",
        "lists::a_rerun_spares_an_unlisted_file_with_the_same_output*",
        "messages::json_keeps_any_name",
        "messages::names_cannot_drive_the_terminal",
        "metadata::bad_metadata_is_refused_before_any_file_is_touched[[]--tag=A=R?udc*",
        "metadata::tags_are_stored_as_given_in_any_locale[[]C]",
        "metadata::tags_are_stored_as_given_in_any_locale[[]de_DE*",
        "metadata::typed_text_is_converted_only_if_it_is_not_utf8[[]cp1251]",
    ],
    "Windows has no /dev/stdout": ["outputs::stdout_that_can_seek_gets_the_whole_header[[]how1]"],
    "Windows has no command lines of more than 32,767 characters": [
        "gain::ogg_tags_that_grow_past_the_end_of_a_page",
        "ogg::metadata_goes_in_and_comes_out",
    ],
    "Wine shows a symbolic link to a file as the file, and hides a broken one": [
        "deleting::linked_input[[]symlink]",
        "folder_links::broken_links",
        "in_place::linked_file_is_skipped_and_reported[[]symlink]",
        "outputs::linked_output_is_written_through",
    ],
    "Windows does not limit a path to 4,096 bytes": [
        "folders::a_folder_that_cannot_be_read_fails_the_run_but_not_the_rest",
    ],
    "Wine does not pass on the terminals, closed descriptors, appending and libraries of Linux": [
        "messages::a_lost_gpu_gets_a_note_only_where_there_is_a_driver[[]True]",
        "messages::a_terminal_gets_a_progress_line_and_then_the_summary_in_its_place",
        "outputs::stdout_that_appends",
        "signals::messages_do_not_land_in_an_output_when_standard_error_is_closed",
        "stand_in::no_driver",
    ],
}


def pytest_collection_modifyitems(items):
    for item in items:
        name = f"{item.path.stem.removeprefix('test_')}::{item.name.removeprefix('test_')}"
        for reason, patterns in SKIPPED.items():
            if any(fnmatchcase(name, pattern) for pattern in patterns):
                item.add_marker(pytest.mark.skip(reason))


# Other tests are skipped when they first ask for such a thing.


def faults(*rules, log=None):
    if rules or log:
        pytest.skip("the faults that can be injected are those of Linux's system calls")
    return os.environ


os.mkfifo = lambda *_: pytest.skip("Windows has no FIFOs")
os.setxattr = lambda *_: pytest.skip("Wine has no alternate data streams")
injection.faults = faults

# Wine cannot start under a limit on memory, so tests that set one check all but that.
resource.setrlimit = lambda *_: None
