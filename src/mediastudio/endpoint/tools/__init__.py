"""The tools, by name."""

from mediastudio.endpoint.tool import Tool
from mediastudio.endpoint.tools import (
    catalog,
    drive,
    films,
    jobs,
    library,
    picks,
    text_jobs,
    transcripts,
    voices,
    workflows,
)

TOOLS = {
    tool.name: tool
    for module in (catalog, jobs, text_jobs, transcripts, voices, workflows, films, drive, library, picks)
    for tool in vars(module).values()
    if isinstance(tool, Tool)
}

INSTRUCTIONS = (
    "Media Studio makes pictures, video and speech on the person's computer, and keeps them in a library "
    "that the person sees. To make something: media__list_models, media__get_model, media__generate, and "
    "media__get_result while the status is running. Models whose id starts with local/ are free. The rest "
    "cost credits (1,000 to the US dollar), within a daily allowance that only the person can change. "
    "media__transcribe and media__understand read a file, for free unless you choose the hosted backend. "
    "transcript__edit and transcript__export correct, subtitle and translate a transcript, and propose cuts. "
    "workflow__run makes several steps for many rows, with one price. film__render makes a narrated video. "
    "voice__speak_script speaks lines in several voices. "
    "Wherever a file is wanted, give an asset_id: tools take no paths on the disk. What you make is "
    "temporary until it is moved out of tmp/ or the person keeps it."
)
