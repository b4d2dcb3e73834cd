# PyInstaller's recipe for a one-folder bundle. docs/install.md says how to run it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

sys.path.insert(0, SPECPATH)
import contents
import extras

from mediastudio import __version__

analysis = Analysis(
    ["launch.py"],
    hiddenimports=contents.modules_loaded_by_name(),
    datas=[
        *collect_data_files("mediastudio"),
        *collect_data_files("mediastudio.store", subdir="migrations", include_py_files=True),
        *(file for package in contents.WITH_DATA for file in collect_data_files(package)),
        *contents.icon_font(),
    ],
    excludes=contents.UNUSED_MODULES,
)
analysis.binaries = contents.needed(analysis.binaries)
analysis.datas = contents.needed(analysis.datas)
if sys.platform == "linux":
    analysis.exclude_system_libraries(contents.SYSTEM_LIBRARIES)

archive, icon = PYZ(analysis.pure), extras.draw_icon(Path(workpath))


def program(name, console):
    options = [("X utf8", None, "OPTION")]  # A bundle does not mend a bare C locale, as Python does.
    return EXE(
        archive,
        analysis.scripts,
        options,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else icon,
        upx=False,
    )


programs = [program("mediastudio", console=sys.platform != "darwin")]
if sys.platform == "win32":  # `processes.own_command` knows both names.
    programs.append(program("Media Studio", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="mediastudio", upx=False)
root = Path(DISTPATH, "mediastudio")
if sys.platform == "linux":
    contents.strip_symbols(root / "_internal")
extras.add_to(root, [*analysis.scripts, *analysis.pure, *analysis.binaries, *analysis.datas])

if sys.platform == "darwin":
    BUNDLE(
        folder,
        Tree(str(root / "licences"), prefix="licences"),
        name="Media Studio.app",
        icon=icon,
        version=__version__,
        bundle_identifier="org.mediastudio.MediaStudio",
        info_plist={"NSMicrophoneUsageDescription": "Media Studio records the voices that you add."},
    )
