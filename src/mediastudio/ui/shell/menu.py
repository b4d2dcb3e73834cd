"""Every command of the window, once, with its shortcut."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMenu

from mediastudio.ui.keys import shortcut, with_keys
from mediastudio.ui.shell.window import MainWindow
from mediastudio.ui.theme.theme import THEMES

if TYPE_CHECKING:
    from mediastudio.ui.library.workspace import LibraryWorkspace
    from mediastudio.ui.shell.workbench import Workbench
    from mediastudio.ui.transcripts.workspace import TranscriptsWorkspace
    from mediastudio.ui.voices.workspace import VoicesWorkspace

# On Linux, text boxes keep Ctrl+D, Ctrl+E, Ctrl+U and Ctrl+Shift+U for themselves. Ctrl+K is claimed.
Work = Callable[[], object]
LibraryWork = Callable[["LibraryWorkspace"], object]
VoicesWork = Callable[["VoicesWorkspace"], object]
TranscriptsWork = Callable[["TranscriptsWorkspace"], object]
Command = tuple[str, Work, *tuple[str, ...]]  # Its words, its work, and its keys.


def build_menu(bench: "Workbench") -> QMenu:
    window = bench.window
    create = bench.create
    queue = bench.queue
    connect_account = bench.connect_account
    panel = create.panel
    stage = create.stage
    menu = QMenu(window)

    def add(parent: QMenu, *commands: Command) -> list[QAction]:
        return [_action(window, parent, *command) for command in commands]

    def in_create(*commands: Command) -> list[Command]:
        """Their keys first turn to Create, so that none acts on a form or a result that is out of sight."""

        def guarded(work: Callable[[], object]) -> Callable[[], object]:
            return lambda: work() if window.workspace == "create" else bench.show_create()

        return [(words, guarded(work), *keys) for words, work, *keys in commands]

    def find_model() -> None:
        window.show_pane("models", True)
        create.browser.focus_search()

    def toggle(pane: str) -> None:
        window.show_pane(pane, not window.is_pane_shown(pane))

    def open_menu() -> None:
        menu.popup(window.rail.menu_button.mapToGlobal(window.rail.menu_button.rect().topRight()))

    making = in_create(
        ("Generate &next", lambda: panel.generate(front=True), "Ctrl+Shift+Return", "Ctrl+Shift+Enter"),
        ("&Variations…", panel.vary, "Ctrl+Alt+Return", "Ctrl+Alt+Enter"),
        ("&Earlier prompt", lambda: panel.step_history(1), "Alt+Up"),
        ("&Later prompt", lambda: panel.step_history(-1), "Alt+Down"),
        ("Show or hide &JSON", panel.json_button.click, "Ctrl+J"),
        ("&Star or unstar the model", panel.star_button.click, "Ctrl+B"),
        ("&About the model", panel.card_button.click),
    )
    find = _either(
        bench,
        find_model,
        lambda library: library.focus_search(),
        lambda voices: voices.focus_search(),
        lambda words: words.focus_search(),
    )
    generate = _either(
        bench,
        panel.generate,
        None,
        lambda voices: voices.speak(),
        lambda words: words.questions.form.ask_button.click(),
    )
    add(menu, ("Find an&ything…", bench.find_anything, "Ctrl+K"))
    add(menu, ("&Find here", find, "Ctrl+F"), ("Generate or &speak", generate, "Ctrl+Return", "Ctrl+Enter"))
    add(menu.addMenu("&Create"), *making)
    add(
        menu.addMenu("&Result"), *_result_commands(bench), *in_create(("Keep in &Drive", stage.keep_in_drive))
    )
    add(menu.addMenu("&Library"), *_library_commands(bench))
    add(menu.addMenu("V&oices"), *_voices_commands(bench))
    add(menu.addMenu("&Transcripts"), *_transcripts_commands(bench))
    view = menu.addMenu("&View")
    turnings = add(
        view,
        ("&Create", bench.show_create, "Ctrl+1"),
        ("&Library", bench.show_library, "Ctrl+2"),
        ("&Voices", bench.show_voices, "Ctrl+3"),
        ("&Transcripts", bench.show_transcripts, "Ctrl+4"),
        ("&Activity", bench.show_activity, "Ctrl+5"),
    )
    add(
        view,
        ("Show or hide &models", lambda: toggle("models"), "Ctrl+Shift+M"),
        ("Show or hide the Library's &filters", lambda: toggle("filters")),
        ("Show or hide the Library's d&etails", lambda: toggle("detail")),
        ("Show or hide the Transcripts' q&uestions", lambda: toggle("questions")),
        ("Show or hide the &queue", lambda: toggle("queue"), "Ctrl+Shift+J"),
    )
    view.addSeparator()
    themes = add(view, *((f"&{t.title()} theme", functools.partial(window.set_theme, t)) for t in THEMES))

    def mark_theme() -> None:
        for action, theme in zip(themes, THEMES, strict=True):
            action.setCheckable(True)
            action.setChecked(theme == window.theme)

    view.aboutToShow.connect(mark_theme)
    menu.addSeparator()
    add(
        menu,
        ("&Pause or resume the queue", queue.pause_button.click, "Ctrl+Shift+P"),
        ("CoreSpeed &account…", connect_account),
        ("A&gents", bench.show_agents, "Ctrl+Shift+G"),
        ("A&nswer an agent's question", bench.attention.show_question, "Ctrl+Shift+N"),
        ("S&ettings…", bench.show_settings, "Ctrl+,"),
        ("&Keyboard shortcuts", bench.show_shortcuts, "Ctrl+/"),
        ("Open the &data folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(window.folder.root))),
        ("&Quit", bench.quitting.ask, "Ctrl+Q"),
    )
    for rail_button, action in zip(window.rail.workspaces.values(), turnings, strict=True):
        rail_button.clicked.connect(action.trigger)
    window.rail.queue_button.clicked.connect(lambda: toggle("queue"))
    window.rail.menu_button.clicked.connect(open_menu)
    window.rail.menu_button.setShortcut(QKeySequence("F10"))
    return menu


def _either(
    bench: "Workbench",
    in_create: Work,
    in_library: LibraryWork | None,
    in_voices: VoicesWork | None,
    in_transcripts: TranscriptsWork | None,
) -> Work:
    def work() -> None:
        if bench.window.workspace == "library" and in_library:
            in_library(bench.show_library())
        elif bench.window.workspace == "voices" and in_voices:
            in_voices(bench.show_voices())
        elif bench.window.workspace == "transcripts" and in_transcripts:
            in_transcripts(bench.show_transcripts())
        elif bench.window.workspace == "create":
            in_create()
        else:
            bench.show_create()

    return work


def _result_commands(bench: "Workbench") -> list[Command]:
    """They act on the stage in Create, on the selection in the Library, and some elsewhere too."""
    stage = bench.create.stage

    def transcribe_result() -> None:
        if stage.asset:
            bench.readings.transcribe([stage.asset])

    def focus_question(words: "TranscriptsWorkspace") -> None:
        bench.window.show_pane("questions", True)
        words.questions.form.question.setFocus()

    commands: list[tuple[str, Work, LibraryWork, str]] = [
        ("&Play or pause", stage.toggle_playback, lambda lib: lib.detail.preview.toggle(), "Ctrl+Space"),
        ("&Keep", stage.keep_button.click, lambda lib: lib.actions.toggle_star(), "Ctrl+S"),
        ("&Use as input…", stage.use_button.click, lambda lib: lib.actions.offer_uses(lib.anchor), "Ctrl+I"),
        ("&Reuse settings", stage.reuse_button.click, lambda lib: lib.actions.reuse(), "Ctrl+R"),
        ("Co&mpare", stage.compare, lambda lib: lib.actions.compare(), "Ctrl+M"),
        ("&Export…", stage.export_button.click, lambda lib: lib.actions.export(), "Ctrl+Shift+E"),
        ("&Copy the file", stage.copy_file, lambda lib: lib.actions.copy(), "Ctrl+Shift+C"),
        ("&Ask about it…", stage.ask_button.click, lambda lib: lib.actions.ask(), "Ctrl+Shift+A"),
        ("&Transcript", transcribe_result, lambda lib: lib.actions.transcribe(), "Ctrl+Shift+W"),
    ]
    in_voices: dict[str, VoicesWork] = {
        "Ctrl+Space": lambda voices: voices.toggle_playback(),
        "Ctrl+S": lambda voices: voices.star(),
        "Ctrl+Shift+E": lambda voices: voices.script.performer.export(),
    }
    in_transcripts: dict[str, TranscriptsWork] = {
        "Ctrl+Space": lambda words: words.viewer.toggle_playback(),
        "Ctrl+S": lambda words: words.viewer.corrector.finish(),
        "Ctrl+Shift+E": lambda words: words.export(),
        "Ctrl+Shift+A": focus_question,
        "Ctrl+Shift+W": lambda words: words.adding.choose_files(),
    }
    return [
        (words, _either(bench, in_create, in_library, in_voices.get(keys), in_transcripts.get(keys)), keys)
        for words, in_create, in_library, keys in commands
    ]


def _library_commands(bench: "Workbench") -> list[Command]:
    library = bench.show_library

    def on_selection(work: LibraryWork) -> Work:
        """From another workspace it only turns to the Library, so that it acts on nothing out of sight."""
        return lambda: work(library()) if bench.window.workspace == "library" else library()

    return [
        ("&Import files…", lambda: library().transfers.import_files(), "Ctrl+O"),
        ("Import a &folder…", lambda: library().transfers.import_folder(), "Ctrl+Shift+O"),
        ("&Paste\tCtrl+V", lambda: library().transfers.paste()),
        ("&View large\tEnter", on_selection(lambda lib: lib.actions.view())),
        ("&Tag…", on_selection(lambda lib: lib.actions.label("tag")), "Ctrl+T"),
        ("Add to a co&llection…", on_selection(lambda lib: lib.actions.label("collection")), "Ctrl+L"),
        ("Re&name…", on_selection(lambda lib: lib.rename()), "F2"),
        ("Rename the c&ollection…", on_selection(lambda lib: lib.rename_collection())),
        ("&Convert to…", on_selection(lambda lib: lib.actions.offer_formats(lib.anchor)), "Ctrl+Shift+T"),
        ("&Edit…", on_selection(lambda lib: lib.actions.offer_edits(lib.anchor)), "Ctrl+Shift+X"),
        ("Copy the em&bed code", on_selection(lambda lib: lib.actions.copy_embed())),
        ("&Delete\tDel", on_selection(lambda lib: lib.actions.delete())),
        ("&Undo\tCtrl+Z", lambda: library().actions.undo()),
        ("Empty the tra&sh…", lambda: library().empty_trash()),
        ("B&ack up the library…", lambda: library().transfers.back_up()),
        ("&Restore a backup…", lambda: library().transfers.restore()),
        ("Verif&y the library…", lambda: library().transfers.verify()),
    ]


def _voices_commands(bench: "Workbench") -> list[Command]:
    voices = bench.show_voices

    def in_sight(work: VoicesWork) -> Work:
        return lambda: work(voices()) if bench.window.workspace == "voices" else voices()

    return [
        ("&Record or import a voice…", lambda: voices().record(), "Ctrl+Shift+R"),
        ("&Design a voice…", in_sight(lambda v: v.design()), "Ctrl+Shift+D"),
        ("Add a &folder of voices…", lambda: voices().card.add_folder()),
        ("Go to the &audition", lambda: voices().audition.phrase.setFocus(), "Alt+A"),
        ("&Hide or reveal its names", in_sight(lambda v: v.audition.hide_button.click())),
        ("&Kept auditions", in_sight(lambda v: v.audition.offer_kept())),
        ("Go to the &script", lambda: voices().script.view.setFocus(), "Alt+S"),
        ("&Other scripts", in_sight(lambda v: v.script.offer_scripts())),
        ("&Import a script…", in_sight(lambda v: v.script.import_button.click())),
        ("&Cast", in_sight(lambda v: v.script.offer_cast())),
        ("De&livery and pronunciations…", in_sight(lambda v: v.script.edit_delivery())),
        (
            "The line's s&peaker",
            in_sight(lambda v: v.script.menus.offer(v.script.menus.add_speakers)),
            "Alt+P",
        ),
        ("The line's &takes", in_sight(lambda v: v.script.menus.offer(v.script.menus.add_takes)), "Alt+T"),
        ("Perform as one sce&ne…", in_sight(lambda v: v.script.performer.perform_scene())),
    ]


def _transcripts_commands(bench: "Workbench") -> list[Command]:
    words = bench.show_transcripts

    def in_sight(work: TranscriptsWork) -> Work:
        return lambda: work(words()) if bench.window.workspace == "transcripts" else words()

    return [
        ("&Transcribe files…", lambda: words().adding.choose_files()),
        ("Transcribe from the li&brary…", lambda: words().adding.choose_from_library()),
        ("Ask about a lin&k…", lambda: words().adding.ask_about_link()),
        ("&Import subtitles…", in_sight(lambda t: t.adding.choose_subtitles())),
        ("Find and &replace", in_sight(lambda t: t.viewer.finding.focus()), "Ctrl+H"),
        ("&Next doubtful word", in_sight(lambda t: t.viewer.next_doubtful()), "F8"),
        ("&Correct\tEnter", in_sight(lambda t: t.viewer.correct())),
        ("&Undo\tCtrl+Z", in_sight(lambda t: t.viewer.corrections.undo())),
        ("R&edo\tCtrl+Shift+Z", in_sight(lambda t: t.viewer.draft.redo())),
        ("Go back to the &original", in_sight(lambda t: t.viewer.corrections.restore_original())),
        ("&Loop the selection", in_sight(lambda t: t.viewer.uses.loop()), "Alt+L"),
        ("&Slower\t[", in_sight(lambda t: t.viewer.playback.step_speed(-1))),
        ("&Faster\t]", in_sight(lambda t: t.viewer.playback.step_speed(1))),
        ("&Make a clip", in_sight(lambda t: t.viewer.uses.clip())),
        ("Make an &audiogram", in_sight(lambda t: t.viewer.uses.audiogram())),
        ("Use as a &voice…", in_sight(lambda t: t.viewer.uses.use_as_voice())),
        ("&Delete the transcript", in_sight(lambda t: t.delete())),
    ]


def _action(window: MainWindow, menu: QMenu, text: str, work: Callable[[], object], *keys: str) -> QAction:
    action = menu.addAction(with_keys(text))
    action.setShortcuts([shortcut(key) for key in keys])
    action.triggered.connect(lambda: work())
    window.addAction(action)  # So that its keys work while the menu is closed.
    return action
