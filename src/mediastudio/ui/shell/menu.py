"""Every command of the window, once, with its shortcut.

When choosing a shortcut: on Linux, text boxes keep Ctrl+D, Ctrl+E, Ctrl+U and Ctrl+Shift+U for themselves.
They would keep Ctrl+K too, which `ReservedShortcuts` takes back.
"""

import functools
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMenu

from mediastudio.ui.keys import shortcut, with_keys
from mediastudio.ui.shell.window import MainWindow
from mediastudio.ui.shell.workspaces import Workspaces
from mediastudio.ui.start.cards import OFFERS
from mediastudio.ui.theme.theme import THEMES

if TYPE_CHECKING:
    from mediastudio.ui.films.workspace import FilmsWorkspace
    from mediastudio.ui.library.workspace import LibraryWorkspace
    from mediastudio.ui.transcripts.cut.mode import CutMode
    from mediastudio.ui.transcripts.subtitles.mode import SubtitlesMode
    from mediastudio.ui.transcripts.workspace import TranscriptsWorkspace
    from mediastudio.ui.voices.script_panel import ScriptPanel
    from mediastudio.ui.voices.workspace import VoicesWorkspace
    from mediastudio.ui.workflows.workspace import WorkflowsWorkspace

W = TypeVar("W")
Handler = Callable[[], object]
_THEME_ENTRIES = {"system": "&System theme", "dark": "&Dark theme", "light": "Li&ght theme"}


@dataclass(frozen=True)
class WindowActions:
    """The commands that belong to no workspace."""

    find_anything: Handler
    toggle_queue_pause: Handler
    connect_account: Handler
    show_agent_question: Handler
    show_settings: Handler
    show_shortcuts: Handler
    quit: Handler


class _MenuBuilder:
    def __init__(self, window: MainWindow, menu: QMenu) -> None:
        self.window = window
        self.menu = menu

    def add(self, text: str, handler: Handler, *keys: str) -> QAction:
        if keys and "Return" in keys[0]:  # Qt would show its own name for the key.
            text += "\t" + keys[0].replace("Return", "Enter")
        action = self.menu.addAction(with_keys(text))
        action.setShortcuts([shortcut(key) for key in keys])
        action.triggered.connect(lambda: handler())
        self.window.addAction(action)  # This makes its keys work while the menu is closed.
        return action

    def submenu(self, title: str) -> "_MenuBuilder":
        return _MenuBuilder(self.window, self.menu.addMenu(title))


def build_menu(window: MainWindow, workspaces: Workspaces, actions: WindowActions) -> QMenu:
    top = _MenuBuilder(window, QMenu(window))
    top.add("Find an&ything…", actions.find_anything, "Ctrl+K")
    _add_find_and_generate(top, window, workspaces)
    _add_start_commands(top.submenu("Start page"), workspaces)
    _add_create_commands(top.submenu("&Create"), window, workspaces)
    _add_result_commands(top.submenu("&Result"), window, workspaces)
    _add_library_commands(top.submenu("&Library"), workspaces)
    _add_voices_commands(top.submenu("V&oices"), workspaces)
    _add_transcripts_commands(top.submenu("&Transcripts"), workspaces)
    _add_films_commands(top.submenu("Fil&ms"), workspaces)
    _add_workflows_commands(top.submenu("&Workflows"), workspaces)
    _add_view_commands(top.submenu("&View"), window, workspaces)
    top.menu.addSeparator()
    top.add("&Pause or resume the queue", actions.toggle_queue_pause, "Ctrl+Shift+P")
    top.add("CoreSpeed &account…", actions.connect_account)
    top.add("A&gents", workspaces.show_agents, "Ctrl+Shift+G")
    top.add("A&nswer an agent's question", actions.show_agent_question, "Ctrl+Shift+N")
    top.add("Yo&ur colours and logo…", lambda: workspaces.create.stage.edit_own_looks())
    top.add("S&ettings…", actions.show_settings, "Ctrl+,")
    top.add("&Keyboard shortcuts", actions.show_shortcuts, "Ctrl+/")
    top.add("Open the &data folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(window.folder.root)))
    top.add("&Quit", actions.quit, "Ctrl+Q")

    menu_button = window.rail.menu_button
    menu_button.clicked.connect(
        lambda: top.menu.popup(menu_button.mapToGlobal(menu_button.rect().topRight()))
    )
    menu_button.setShortcut(QKeySequence("F10"))
    return top.menu


def _by_workspace(
    workspaces: Workspaces,
    *,
    create: Handler,
    start: Handler | None = None,
    library: Callable[["LibraryWorkspace"], object] | None = None,
    voices: Callable[["VoicesWorkspace"], object] | None = None,
    transcripts: Callable[["TranscriptsWorkspace"], object] | None = None,
    films: Callable[["FilmsWorkspace"], object] | None = None,
    workflows: Callable[["WorkflowsWorkspace"], object] | None = None,
) -> Handler:
    """A command whose meaning depends on the workspace. Where it has none, it only switches to Create."""

    def handle() -> None:
        if workspaces.current == "library" and library:
            library(workspaces.show_library())
        elif workspaces.current == "voices" and voices:
            voices(workspaces.show_voices())
        elif workspaces.current == "transcripts" and transcripts:
            transcripts(workspaces.show_transcripts())
        elif workspaces.current == "films" and films:
            films(workspaces.show_films())
        elif workspaces.current == "workflows" and workflows:
            workflows(workspaces.show_workflows())
        elif workspaces.current == "start" and start:
            start()
        elif workspaces.current == "create":
            create()
        else:
            workspaces.show_create()

    return handle


def _only_in(
    workspaces: Workspaces, name: str, show: Callable[[], W]
) -> Callable[[Callable[[W], object]], Handler]:
    """Guards commands that must not act on something out of sight. From elsewhere they only switch there."""

    def guard(command: Callable[[W], object]) -> Handler:
        return lambda: command(show()) if workspaces.current == name else show()

    return guard


def _add_find_and_generate(menu: _MenuBuilder, window: MainWindow, workspaces: Workspaces) -> None:
    def find_model() -> None:
        window.show_pane("models", shown=True)
        workspaces.create.browser.focus_search()

    find = _by_workspace(
        workspaces,
        create=find_model,
        start=find_model,
        library=lambda library: library.focus_search(),
        voices=lambda voices: voices.focus_search(),
        transcripts=lambda transcripts: transcripts.focus_search(),
        workflows=lambda shown: shown.attempt(shown.actions.find),
    )
    generate = _by_workspace(
        workspaces,
        create=workspaces.generate_in_create,
        start=workspaces.start.open_focused,
        films=lambda shown: shown.make_shot(),
        workflows=lambda shown: shown.make(),
        voices=lambda voices: voices.speak(),
        transcripts=lambda transcripts: transcripts.questions.form.ask_button.click(),
    )
    menu.add("&Find here", find, "Ctrl+F")
    menu.add(
        "Generate or &speak", lambda: workspaces.example_bar.make() or generate(), "Ctrl+Return", "Ctrl+Enter"
    )


def _add_start_commands(menu: _MenuBuilder, workspaces: Workspaces) -> None:
    menu.add("&Go to the start page", workspaces.show_start, "Ctrl+0")
    for kind, words in OFFERS.items():
        menu.add(f"Example: {words.title}", functools.partial(workspaces.start.offer_chosen.emit, kind))


def _add_create_commands(menu: _MenuBuilder, window: MainWindow, workspaces: Workspaces) -> None:
    def add(text: str, handler: Handler, *keys: str) -> None:
        menu.add(text, _by_workspace(workspaces, create=handler), *keys)

    def add_for_models(text: str, handler: Handler) -> None:
        def handle() -> None:
            window.show_pane("models", shown=True)
            handler()

        menu.add(text, _by_workspace(workspaces, create=handle, start=handle))

    panel = workspaces.create.panel
    filters = workspaces.create.browser.filters
    add("Generate &next", lambda: panel.generate(front=True), "Ctrl+Shift+Return", "Ctrl+Shift+Enter")
    add("&Variations…", panel.vary, "Ctrl+Alt+Return", "Ctrl+Alt+Enter")
    add("&Earlier prompt", lambda: panel.step_history(1), "Alt+Up")
    add("&Later prompt", lambda: panel.step_history(-1), "Alt+Down")
    add("Show or hide &JSON", panel.json_button.click, "Ctrl+J")
    add("&Star or unstar the model", panel.star_button.click, "Ctrl+B")
    add("Show the preview or the last &result", workspaces.create.stage.toggle_preview)
    add("&About the model", panel.card_button.click)
    add_for_models("&Filter the models…", filters.offer_filters)
    add_for_models("&Price of…", filters.offer_jobs)
    add_for_models("S&ort the models…", filters.offer_orders)


def _add_result_commands(menu: _MenuBuilder, window: MainWindow, workspaces: Workspaces) -> None:
    """These act on the stage in Create and on the selection in the Library. Some work elsewhere too."""
    stage = workspaces.create.stage

    def transcribe_result() -> None:
        if stage.asset:
            workspaces.transcribe([stage.asset])

    def focus_question(transcripts: "TranscriptsWorkspace") -> None:
        window.show_pane("questions", shown=True)
        transcripts.viewer.set_mode("correct")
        transcripts.questions.form.question.setFocus()

    play = _by_workspace(
        workspaces,
        create=stage.toggle_playback,
        library=lambda library: library.detail.preview.toggle(),
        voices=lambda voices: voices.toggle_playback(),
        transcripts=lambda transcripts: transcripts.viewer.toggle_playback(),
        films=lambda shown: shown.preview.play_button.click(),
        workflows=lambda shown: shown.view.play(),
    )
    keep = _by_workspace(
        workspaces,
        create=stage.keep_button.click,
        library=lambda library: library.actions.toggle_star(),
        voices=lambda voices: voices.star(),
        transcripts=lambda transcripts: transcripts.viewer.draft.about_to_change.emit(),
    )
    use = _by_workspace(
        workspaces,
        create=stage.use_button.click,
        library=lambda library: library.actions.offer_uses(library.anchor),
    )
    reuse = _by_workspace(
        workspaces,
        create=stage.reuse_button.click,
        library=lambda library: library.actions.reuse(),
        workflows=lambda shown: shown.make_cell(),
    )
    compare = _by_workspace(
        workspaces, create=stage.compare, library=lambda library: library.actions.compare()
    )
    export = _by_workspace(
        workspaces,
        create=stage.export_button.click,
        library=lambda library: library.actions.export(),
        voices=lambda voices: voices.script.player.export(),
        transcripts=lambda transcripts: transcripts.export(),
        films=lambda shown: shown.maker.export(),
        workflows=lambda shown: shown.export_button.click(),
    )
    copy = _by_workspace(workspaces, create=stage.copy_file, library=lambda library: library.actions.copy())
    ask = _by_workspace(
        workspaces,
        create=stage.ask_button.click,
        library=lambda library: library.actions.ask(),
        transcripts=focus_question,
    )
    transcribe = _by_workspace(
        workspaces,
        create=transcribe_result,
        library=lambda library: library.actions.transcribe(),
        transcripts=lambda transcripts: transcripts.add_actions.choose_files(),
    )
    repeat = _by_workspace(
        workspaces,
        create=lambda: workspaces.repeat(stage.asset) if stage.asset else None,
        library=lambda library: library.actions.repeat(),
    )
    menu.add("&Play or pause", play, "Ctrl+Space")
    menu.add("&Keep", keep, "Ctrl+S")
    menu.add("&Use as input…", use, "Ctrl+I")
    menu.add("A&nimate…", _by_workspace(workspaces, create=workspaces.create.offer_animators))
    menu.add("&Reuse settings", reuse, "Ctrl+R")
    menu.add("Do this a&gain for…", repeat)
    menu.add("Co&mpare", compare, "Ctrl+M")
    menu.add("&Export…", export, "Ctrl+Shift+E")
    menu.add("&Copy the file", copy, "Ctrl+Shift+C")
    menu.add("&Ask about it…", ask, "Ctrl+Shift+A")
    menu.add("&Transcript", transcribe, "Ctrl+Shift+W")
    menu.add("Keep in &Drive", _by_workspace(workspaces, create=stage.keep_in_drive))


def _add_library_commands(menu: _MenuBuilder, workspaces: Workspaces) -> None:
    show = workspaces.show_library
    here = _only_in(workspaces, "library", show)
    menu.add("&Import files…", lambda: show().importer.import_files(), "Ctrl+O")
    menu.add("Import a &folder…", lambda: show().importer.import_folder(), "Ctrl+Shift+O")
    menu.add("&Paste\tCtrl+V", lambda: show().importer.paste())
    menu.add("&View large\tEnter", here(lambda library: library.actions.view()))
    menu.add("&Join…", here(lambda library: library.actions.join()))
    menu.add("Use as the rows of a &workflow", here(lambda library: library.actions.make_workflow()))
    menu.add("&Make a film of these", here(lambda library: library.actions.make_film()))
    menu.add("Open t&his video's film", here(lambda library: library.actions.open_film()))
    menu.add("&Tag…", here(lambda library: library.actions.label("tag")), "Ctrl+T")
    menu.add("Add to a co&llection…", here(lambda library: library.actions.label("collection")), "Ctrl+L")
    menu.add("Re&name…", here(lambda library: library.rename()), "F2")
    menu.add("Rename the c&ollection…", here(lambda library: library.rename_collection()))
    menu.add(
        "&Convert to…", here(lambda library: library.actions.offer_formats(library.anchor)), "Ctrl+Shift+T"
    )
    menu.add("&Edit…", here(lambda library: library.actions.offer_edits(library.anchor)), "Ctrl+Shift+X")
    menu.add("Crop or resi&ze…", here(lambda library: library.actions.crop()))
    menu.add("Sort by…", here(lambda library: library.browser.view_options.offer_orders()), "Ctrl+Shift+S")
    menu.add(
        "&Grid or list", here(lambda library: library.browser.view_options.toggle_view()), "Ctrl+Shift+L"
    )
    menu.add("Copy the em&bed code", here(lambda library: library.actions.copy_embed()))
    menu.add("&Delete\tDel", here(lambda library: library.actions.delete()))
    menu.add("&Undo\tCtrl+Z", lambda: show().actions.undo())
    menu.add("Empty the tra&sh…", lambda: show().empty_trash())
    menu.add("Space used…", lambda: show().show_space())
    menu.add("B&ack up the library…", lambda: show().backups.back_up())
    menu.add("&Restore a backup…", lambda: show().backups.restore())
    menu.add("Verif&y the library…", lambda: show().backups.verify())


def _add_voices_commands(menu: _MenuBuilder, workspaces: Workspaces) -> None:
    show = workspaces.show_voices
    here = _only_in(workspaces, "voices", show)
    menu.add("&Record or import a voice…", lambda: show().record(), "Ctrl+Shift+R")
    menu.add("&Design a voice…", here(lambda voices: voices.design()), "Ctrl+Shift+D")
    menu.add("Add a &folder of voices…", lambda: show().card.add_folder())
    _add_voice_list_commands(menu.submenu("The list of &voices"), workspaces)
    menu.add("Go to the &audition", lambda: show().focus_audition(), "Alt+A")
    menu.add("&Hide or reveal its names", here(lambda voices: voices.audition.hide_button.click()))
    menu.add("Cast its &winner", here(lambda voices: voices.show_list().audition.casting.offer_speakers()))
    menu.add("&Kept auditions", here(lambda voices: voices.audition.offer_kept()))
    menu.add("Go to the &script", lambda: show().show_script().view.setFocus(), "Alt+S")
    menu.add("&Other scripts", here(lambda voices: voices.offer_scripts()))
    menu.add("&Import a script or a book…", lambda: show().show_script().import_script())
    menu.add("&Cast", here(lambda voices: voices.show_script().offer_cast()))
    menu.add("Pace and de&livery…", here(lambda voices: voices.script.edit_delivery()))
    menu.add("Pron&unciations…", here(lambda voices: voices.script.edit_pronunciations()))
    menu.add("Sa&y it as…", here(lambda voices: voices.show_script().say_it_as()), "Alt+I")
    menu.add("The line's s&peaker", here(lambda voices: voices.show_script().menus.offer_speakers()), "Alt+P")
    menu.add("The line's &takes", here(lambda voices: voices.show_script().menus.offer_takes()), "Alt+T")
    menu.add("&Make a film of the script", here(lambda voices: voices.script.make_film()))
    menu.add("Perform as one sce&ne…", here(lambda voices: voices.script.player.perform_scene()))
    menu.add("Find voices", lambda: show().show_mode("find"))
    _add_book_commands(menu.submenu("&Book"), workspaces)


def _add_voice_list_commands(menu: _MenuBuilder, workspaces: Workspaces) -> None:
    here = _only_in(workspaces, "voices", workspaces.show_voices)

    def in_list(command: Callable[["VoicesWorkspace"], object]) -> Handler:
        return here(lambda voices: command(voices.show_list()))

    menu.add("Filter by &language", in_list(lambda voices: voices.browser.filters.offer_languages()))
    menu.add("Filter by &accent", in_list(lambda voices: voices.browser.filters.offer_accents()))
    menu.add("Filter by &gender", in_list(lambda voices: voices.browser.filters.offer_genders()))
    menu.add("Show &every voice", in_list(lambda voices: voices.browser.show_all()))
    menu.add("Show or hide the voice's &speakers", in_list(lambda voices: voices.card.toggle_speakers()))
    menu.add("Change the &blend…", in_list(lambda voices: voices.card.open_blend()))


def _add_book_commands(menu: _MenuBuilder, workspaces: Workspaces) -> None:
    show = workspaces.show_voices
    here = _only_in(workspaces, "voices", show)

    def in_book(command: Callable[["ScriptPanel"], object]) -> Handler:
        return here(lambda voices: command(voices.show_manuscript()))

    def in_script(command: Callable[["ScriptPanel"], object]) -> Handler:
        return here(lambda voices: command(voices.show_script()))

    menu.add("Show the &manuscript", lambda: show().show_mode("script"), "Alt+B")
    menu.add("&Title, author and cover…", in_script(lambda script: script.files.edit_details()))
    menu.add("Go to the &chapters", here(lambda voices: voices.focus_chapters()))
    menu.add("&Next chapter", in_script(lambda script: script.view.turn_page(1)), "Alt+PgDown")
    menu.add("&Previous chapter", in_script(lambda script: script.view.turn_page(-1)), "Alt+PgUp")
    menu.add("Ne&xt match", in_book(lambda script: script.search.step(1)), "F3")
    menu.add("Pre&vious match", in_book(lambda script: script.search.step(-1)), "Shift+F3")
    menu.add("Cast the next &quote", in_book(lambda script: script.casting.next_quote()), "Alt+Q")
    menu.add(
        "Make the &selection a quote", in_book(lambda script: script.casting.make_quote()), "Alt+Shift+Q"
    )
    menu.add(
        "Make the line a &heading, or not", in_script(lambda script: script.view.toggle_heading()), "Alt+G"
    )
    menu.add("Speak the &whole book", in_script(lambda script: script.player.speak_all(is_price_shown=False)))
    menu.add("St&op speaking", in_script(lambda script: script.player.stop_speaking()))
    check = menu.submenu("Chec&k")
    check.add("Check this &chapter", in_book(lambda script: script.checking.check_chapter()), "Alt+C")
    check.add("Check the whole &book", in_book(lambda script: script.checking.check_book()), "Alt+Shift+C")
    check.add("&Next marked line", in_book(lambda script: script.checking.next_marked()), "Alt+J")
    check.add("&Hear the line", in_book(lambda script: script.checking.hear()))
    check.add("&Say its marked word as…", in_book(lambda script: script.checking.respell()))
    check.add("It is &fine", in_book(lambda script: script.checking.accept()), "Alt+O")


def _add_transcripts_commands(menu: _MenuBuilder, workspaces: Workspaces) -> None:
    show = workspaces.show_transcripts
    here = _only_in(workspaces, "transcripts", show)
    menu.add("&Transcribe files…", lambda: show().add_actions.choose_files())
    menu.add("Transcribe from the li&brary…", lambda: show().add_actions.choose_from_library())
    menu.add("Ask about a lin&k…", lambda: show().add_actions.ask_about_link())
    menu.add("&Import subtitles…", here(lambda shown: shown.add_actions.choose_subtitles()))
    menu.add("Correct mode", here(lambda shown: shown.viewer.set_mode("correct")), "Alt+1")
    menu.add("Cut mode", here(lambda shown: shown.viewer.set_mode("cut")), "Alt+2")
    menu.add("Subtitles mode", here(lambda shown: shown.viewer.set_mode("subtitles")), "Alt+3")
    menu.add("Find and &replace", here(lambda shown: shown.viewer.find_replace.focus()), "Ctrl+H")
    menu.add("&Next doubtful word", here(lambda shown: shown.viewer.next_doubtful()), "F8")
    menu.add("&Correct\tEnter", here(lambda shown: shown.viewer.correct()))
    menu.add("&Undo\tCtrl+Z", here(lambda shown: shown.viewer.corrections.undo()))
    menu.add("R&edo\tCtrl+Shift+Z", here(lambda shown: shown.viewer.draft.redo()))
    menu.add("Go back to the &original", here(lambda shown: shown.viewer.corrections.restore_original()))
    menu.add("&Loop the selection", here(lambda shown: shown.viewer.selection_actions.loop()), "Alt+L")
    menu.add("&Slower\t[", here(lambda shown: shown.viewer.playback.step_speed(-1)))
    menu.add("&Faster\t]", here(lambda shown: shown.viewer.playback.step_speed(1)))
    menu.add("Zoom in on the waveform\t+", here(lambda shown: shown.viewer.playback.zoom(1)))
    menu.add("Zoom out of the waveform\t-", here(lambda shown: shown.viewer.playback.zoom(-1)))
    menu.add("Show the whole waveform\t0", here(lambda shown: shown.viewer.playback.view.show_all()))
    menu.add("Move a cut's edges\tT", here(lambda shown: shown.viewer.trim_cut()))
    menu.add("Export the edit…", here(lambda shown: shown.export_edit()))
    menu.add("&Make a clip…", here(lambda shown: shown.viewer.selection_actions.clip()))
    menu.add("Use as a &voice…", here(lambda shown: shown.viewer.selection_actions.use_as_voice()))
    menu.add("&Delete the transcript", here(lambda shown: shown.delete()))
    _add_cut_commands(menu.submenu("Cuttin&g"), workspaces)
    _add_subtitle_commands(menu.submenu("Subtitles"), workspaces)


def _add_cut_commands(menu: _MenuBuilder, workspaces: Workspaces) -> None:
    here = _only_in(workspaces, "transcripts", workspaces.show_transcripts)

    def in_cut(command: Callable[["CutMode"], object]) -> Handler:
        """From another mode, it goes to Cut first, so that what it does can be seen."""

        def run(shown: "TranscriptsWorkspace") -> None:
            shown.viewer.set_mode("cut")
            if shown.cut.is_on:
                command(shown.cut)

        return here(run)

    def in_panel(command: Callable[["CutMode"], object]) -> Handler:
        def run(cut: "CutMode") -> None:
            menu.window.show_pane("questions", shown=True)
            command(cut)

        return in_cut(run)

    menu.add("&Cut or restore the words\tDel", in_cut(lambda cut: cut.text.cut_or_restore()))
    menu.add("&Hear the cut\tEnter", in_cut(lambda cut: cut.text.hear()))
    menu.add("Hear it as recorded", in_cut(lambda cut: cut.text.hear_as_recorded()))
    menu.add("Restore the pa&use", in_cut(lambda cut: cut.text.restore_pauses()), "Alt+U")
    menu.add("Restore every cut", in_cut(lambda cut: cut.text.restore_all()))
    menu.add("Begin or rena&me a chapter…", in_cut(lambda cut: cut.text.name_chapter()), "Alt+M")
    menu.add("Remove the chapter's heading", in_cut(lambda cut: cut.text.remove_chapter()))
    menu.menu.addSeparator()
    menu.add("&Next proposed cut", in_cut(lambda cut: cut.proposals.go_to_next()), "F7")
    menu.add("&Accept the proposed cut", in_cut(lambda cut: cut.proposals.decide_at_cursor(True)), "Alt+Y")
    menu.add("&Reject the proposed cut", in_cut(lambda cut: cut.proposals.decide_at_cursor(False)), "Alt+X")
    menu.add("Accept every proposed cut", in_cut(lambda cut: cut.proposals.decide_all(True)))
    menu.add("Reject every proposed cut", in_cut(lambda cut: cut.proposals.decide_all(False)))
    menu.menu.addSeparator()
    menu.add("Cut or restore the &fillers", in_panel(lambda cut: cut.tidying.toggle_fillers()))
    menu.add("Re&view the fillers…", in_panel(lambda cut: cut.tidying.review_fillers()))
    menu.add("Shorten or restore long &pauses", in_panel(lambda cut: cut.tidying.toggle_pauses()))
    menu.add("The longest pause…", in_panel(lambda cut: cut.panel.ask_for_pause()))
    menu.add("Less n&oise, on or off", in_panel(lambda cut: cut.tidying.toggle_noise()))
    menu.add("Compare the noise…", in_panel(lambda cut: cut.tidying.compare_noise()))
    menu.add("&Level the speakers, on or off", in_panel(lambda cut: cut.tidying.toggle_levels()))
    menu.add("Choose an &intro…", in_panel(lambda cut: cut.tidying.choose_bumper_file("intro")))
    menu.add("Choose an ou&tro…", in_panel(lambda cut: cut.tidying.choose_bumper_file("outro")))


def _add_subtitle_commands(menu: _MenuBuilder, workspaces: Workspaces) -> None:
    here = _only_in(workspaces, "transcripts", workspaces.show_transcripts)

    def add(text: str, command: Callable[["SubtitlesMode"], object]) -> None:
        menu.add(text, here(lambda shown: shown.subtitles.run(command)))

    add("&Next cue that is hard to read\tN", lambda mode: mode.actions.next_problem())
    add("&Hear the cue\tH", lambda mode: mode.actions.hear())
    add("&Edit the cue's text\tEnter", lambda mode: mode.edit_text())
    add("&Break the cue's line\tB", lambda mode: mode.page.editor.break_line())
    add("&Italics, on or off\tCtrl+I", lambda mode: mode.page.editor.toggle_italics())
    add("S&tart the cue at the playhead\tI", lambda mode: mode.actions.start_at_playhead())
    add("En&d the cue at the playhead\tO", lambda mode: mode.actions.end_at_playhead())
    add("&Split the cue\tS", lambda mode: mode.page.editor.split())
    add("&Merge with the next cue\tM", lambda mode: mode.actions.merge(1))
    add("Merge with the cue before", lambda mode: mode.actions.merge(-1))
    add("Make the cue &automatic\tA", lambda mode: mode.actions.make_automatic())
    add("Remove the cue and its words\tDel", lambda mode: mode.remove_cue())
    menu.menu.addSeparator()
    add("Shi&ft all cues…", lambda mode: mode.actions.ask_to_shift())
    add("Shift this and the &later cues…", lambda mode: mode.actions.ask_to_shift(from_chosen=True))
    add("Make all cues automatic", lambda mode: mode.actions.make_all_automatic())
    menu.menu.addSeparator()
    add("Translate into En&glish", lambda mode: mode.translations.translate_into_english())
    add("Im&port a translation…", lambda mode: mode.translations.choose_file())
    add("Show the next translation\tL", lambda mode: mode.translations.show_next())
    add("Time the translation or the &original", lambda mode: mode.translations.swap())
    add("&Remove the translation", lambda mode: mode.translations.remove())


def _add_films_commands(menu: _MenuBuilder, workspaces: Workspaces) -> None:
    show = workspaces.show_films
    here = _only_in(workspaces, "films", show)

    def setting(name: str) -> Handler:
        return here(lambda shown: shown.show_setting(name))

    async def offer_films() -> None:
        await show().films.offer(show().shots_pane.title_button)

    menu.add("&New film", lambda: show().attempt(show().films.new))
    menu.add("&Other films…", lambda: show().attempt(offer_films), "Alt+F")
    menu.add("Open a film's &JSON…", lambda: show().attempt(show().films.import_file))
    menu.add("Rename the film…", here(lambda shown: shown.attempt(shown.films.rename)))
    menu.add("Duplicate the film", here(lambda shown: shown.attempt(shown.films.duplicate)))
    menu.add("Delete the film", here(lambda shown: shown.attempt(shown.films.delete)))
    menu.add("&Add a shot…\tIns", here(lambda shown: shown.shots_pane.add_button.click()))
    menu.add("&Paste a script or files\tCtrl+V", here(lambda shown: shown.shots.paste()))
    menu.add("Edi&t the narration\tEnter", here(lambda shown: shown.focus_narration()))
    menu.add("Record the narration…", here(lambda shown: shown.record_narration()))
    menu.add("Previous shot\tPgUp", here(lambda shown: shown.preview.step(-1)))
    menu.add("Next shot\tPgDown", here(lambda shown: shown.preview.step(1)))
    menu.add("Move the shot earlier\tCtrl+Up", here(lambda shown: shown.shots.move(-1)))
    menu.add("Move the shot later\tCtrl+Down", here(lambda shown: shown.shots.move(1)))
    menu.add("Shorten the shot\tCtrl+Left", here(lambda shown: shown.shots.lengthen(-1)))
    menu.add("Lengthen the shot\tCtrl+Right", here(lambda shown: shown.shots.lengthen(1)))
    menu.add("Dupl&icate the shot", here(lambda shown: shown.shots.duplicate()))
    menu.add("&Delete the shot\tDel", here(lambda shown: shown.shots.delete()))
    menu.add("&Undo\tCtrl+Z", here(lambda shown: shown.draft.undo()))
    menu.add("&Redo\tCtrl+Shift+Z", here(lambda shown: shown.draft.redo()))
    menu.add("Next &shape", here(lambda shown: shown.next_shape()))
    menu.add("&Voice…", setting("voice"))
    menu.add("&Music", setting("music"))
    menu.add("&Captions…", setting("captions"))
    menu.add("Lo&go", setting("logo"))
    menu.add("&Look and reference pictures", setting("look"))
    menu.add("&Zoom in on the strip\t+", here(lambda shown: shown.zoom(1)))
    menu.add("Zoom out of the strip\t-", here(lambda shown: shown.zoom(-1)))
    menu.add("Ma&ke this shot\tCtrl+Enter", here(lambda shown: shown.make_shot()))
    menu.add("&Free draft", here(lambda shown: shown.maker.make_draft()))
    menu.add("For an &editor…", here(lambda shown: shown.output.offer_editor_formats()))
    menu.add("Stop the export", here(lambda shown: shown.stop_work()))
    menu.add("Make and e&xport…\tCtrl+Shift+E", here(lambda shown: shown.maker.export()))


def _add_workflows_commands(menu: _MenuBuilder, workspaces: Workspaces) -> None:
    show = workspaces.show_workflows
    guard = _only_in(workspaces, "workflows", show)

    def here(command: Callable[["WorkflowsWorkspace"], object]) -> Handler:
        return guard(lambda shown: shown.draft.is_open and command(shown))

    def task(work: Callable[["WorkflowsWorkspace"], Awaitable[object]]) -> Handler:
        return here(lambda shown: shown.attempt(lambda: work(shown)))

    menu.add("&New workflow", lambda: show().attempt(show().workflows.add_new))
    menu.add("Workflows and e&xamples…", lambda: show().offer_workflows(), "Alt+W")
    menu.add("&Open a workflow file…", lambda: show().attempt(show().workflows.open_file))
    menu.add("&Import a spreadsheet…", lambda: show().attempt(show().rows.import_table), "Ctrl+Shift+I")
    menu.add("Ro&ws…", here(lambda shown: shown.offer_rows()), "Alt+R")
    menu.add("Add a &column…", task(lambda shown: shown.actions.add_column()))
    menu.add("&Add a step…", task(lambda shown: shown.actions.add_step()), "Alt+N")
    menu.add("T&his column or step…", here(lambda shown: shown.offer_heading_menu()), "Alt+H")
    menu.add("&Values for every row…", here(lambda shown: shown.values_bar.offer_all()), "Alt+V")
    menu.add("&Go to the sheet or the step's form", here(lambda shown: shown.switch_focus()), "F6")
    menu.add("&Try this row", here(lambda shown: shown.try_row()), "Alt+Return")
    menu.add("&Make what is missing\tCtrl+Enter", here(lambda shown: shown.make()))
    menu.add("Ma&ke this cell again\tCtrl+R", here(lambda shown: shown.make_cell()))
    menu.add("&Pick a take", here(lambda shown: shown.pick_next()), "Alt+K")
    menu.add("&Stop", here(lambda shown: shown.runner.stop()), "Ctrl+.")
    menu.add("&Undo\tCtrl+Z", here(lambda shown: shown.draft.undo()))
    menu.add("&Redo\tCtrl+Shift+Z", here(lambda shown: shown.draft.redo()))
    menu.add("&Export results…\tCtrl+Shift+E", task(lambda shown: shown.workflows.export()))
    menu.add("Rename the workf&low…", task(lambda shown: shown.workflows.rename()))
    menu.add("Make a cop&y of the workflow", task(lambda shown: shown.workflows.duplicate()))
    menu.add("Save the workflow to a &file…", task(lambda shown: shown.workflows.save_file()))
    menu.add("&Delete the workflow", task(lambda shown: shown.workflows.delete()))


def _add_view_commands(menu: _MenuBuilder, window: MainWindow, workspaces: Workspaces) -> None:
    def toggle(pane: str) -> None:
        window.show_pane(pane, shown=not window.is_pane_shown(pane))

    switches = {
        "create": menu.add("&Create", workspaces.show_create, "Ctrl+1"),
        "library": menu.add("&Library", workspaces.show_library, "Ctrl+2"),
        "voices": menu.add("&Voices", workspaces.show_voices, "Ctrl+3"),
        "transcripts": menu.add("&Transcripts", workspaces.show_transcripts, "Ctrl+4"),
        "activity": menu.add("&Activity", workspaces.show_activity, "Ctrl+5"),
        "films": menu.add("F&ilms", workspaces.show_films, "Ctrl+6"),
        "workflows": menu.add("&Workflows", workspaces.show_workflows, "Ctrl+7"),
    }
    for name, rail_button in window.rail.workspaces.items():
        rail_button.clicked.connect(workspaces.press_create if name == "create" else switches[name].trigger)
    window.rail.queue_button.clicked.connect(lambda: toggle("queue"))

    menu.add("Show or hide &models", lambda: toggle("models"), "Ctrl+Shift+M")
    menu.add("Show or hide the Library's &filters", lambda: toggle("filters"))
    menu.add("Show or hide the Library's d&etails", lambda: toggle("detail"))
    menu.add("Show or hide the Transcripts' q&uestions", lambda: toggle("questions"))
    menu.add("Show or hide a workflow's ste&p", lambda: toggle("step"))
    menu.add("Show or hide the &queue", lambda: toggle("queue"), "Ctrl+Shift+J")
    menu.menu.addSeparator()
    theme_actions = {
        theme: menu.add(_THEME_ENTRIES[theme], functools.partial(window.set_theme, theme)) for theme in THEMES
    }

    def mark_theme() -> None:
        for theme, action in theme_actions.items():
            action.setCheckable(True)
            action.setChecked(theme == window.theme)

    menu.menu.aboutToShow.connect(mark_theme)
