"""The tools, by name."""

from mediastudio.endpoint.tool import Tool
from mediastudio.endpoint.tools import (
    catalog,
    drive,
    films,
    jobs,
    library,
    library_changes,
    overview,
    picks,
    text_jobs,
    transcripts,
    voices,
    workflows,
)

_MODULES = (
    catalog,
    jobs,
    text_jobs,
    transcripts,
    voices,
    workflows,
    films,
    drive,
    library,
    library_changes,
    overview,
    picks,
)
TOOLS = {tool.name: tool for module in _MODULES for tool in vars(module).values() if isinstance(tool, Tool)}

INSTRUCTIONS = """\
Media Studio makes pictures, video and speech on the person's computer, and keeps them in a library that \
the person sees.

For one picture, clip or sound: media__list_models, media__get_model, media__generate, and then \
media__get_result while the status is running. For a finished piece: film__render makes a narrated video, \
workflow__run several steps for many rows, and voice__speak_script a dialogue or an audiobook. To edit a \
recording: media__transcribe, transcript__edit, transcript__export. library__edit crops, trims and joins, \
and studio__get_saved reads the saved films, workflows and scripts.

Models whose id starts with local/ are free. The rest cost credits (1,000 to the US dollar), within a daily \
allowance that only the person can change. See studio__get_allowance, and price work with dry_run.

Tools take no paths on the disk: wherever a file is wanted, give an asset_id. To bring in a file of yours, \
use drive__create_upload. To deliver a result to your own folder, run `curl -fo NAME URI` with the asset's \
uri, which needs no token, or copy its local_path. What you make is temporary until library__label keeps it.\
"""
