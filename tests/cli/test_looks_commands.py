import pytest
from PIL import Image

import mediastudio
from tests.support.driving import TITLE


@pytest.mark.slow
def test_the_command_line_and_the_client_save_and_use_a_palette_and_a_logo(run, tmp_path):
    Image.new("RGB", (40, 40), "#ff00ff").save(tmp_path / "mark.png")
    assert run("looks", "save", "Acme", "004400", "white")["warning"] is None
    assert "hard to read" in run("looks", "save", "Pale", "white", "yellow")["warning"]
    logo_id = run("looks", "logo", "mark.png")["logo"]
    assert run("looks", "logo") == {"logo": logo_id}

    run("generate", TITLE, "text=Hi", "palette=acme", f"logo_url={logo_id}", "resolution=480p", "-o", "a.png")

    card = Image.open(tmp_path / "a.png")
    assert (card.getpixel((0, 0)), card.getpixel((810, 40))) == ((0, 0x44, 0), (255, 0, 255))
    with mediastudio.connect() as client:
        client.looks.remove_palette("pale")
        assert client.looks.save_palette("Sea", "008", "fff") == "#000088 #000088 #000088 #ffffff"
        assert (list(client.looks.palettes()), client.looks.logo().id) == (["Acme", "Sea"], logo_id)
    run("looks", "remove", "sea")
    run("looks", "logo", "--remove")
    listed = run("looks")
    assert (listed["palettes"], listed["logo"]) == ({"Acme": "#004400 #004400 #004400 #ffffff"}, None)


def test_what_is_no_colour_palette_or_picture_is_refused(run, tmp_path):
    (tmp_path / "notes.txt").write_text("Hello")
    assert "one to four colours" in str(run("looks", "save", "Acme", "mauve", code=1))
    assert "no palette" in str(run("looks", "remove", "Acme", code=1))
    assert "A logo is a picture" in str(run("looks", "logo", "notes.txt", code=1))
    assert "No logo has been saved" in str(run("looks", "logo", code=1))
