"""The person's own palettes and logo."""

from mediastudio.client.assets import Asset, File, name_of, public_asset
from mediastudio.client.connection import Feature
from mediastudio.studio.requests.files import asset_named


class Looks(Feature):
    def palettes(self) -> dict[str, str]:
        """The colours of each saved palette, by its name. A `palette` input takes either."""
        saved = self._connection.run(self._studio.looks.saved())
        return {name: colours.codes for name, colours in saved.palettes}

    def save_palette(self, name: str, *colours: str) -> str:
        """Takes one to four colours, the background's first and the text's last, and returns all four."""
        return self._connection.run(self._studio.looks.save_palette(name, " ".join(colours))).colours.codes

    def remove_palette(self, name: str) -> None:
        self._connection.run(self._studio.looks.remove_palette(name))

    def logo(self) -> Asset | None:
        logo = self._connection.run(self._studio.looks.saved()).logo
        return public_asset(logo, self._connection) if logo else None

    def save_logo(self, file: File) -> Asset:
        run = self._connection.run
        asset = run(asset_named(self._studio, name_of(file)))
        return public_asset(run(self._studio.looks.save_logo(asset.id)), self._connection)

    def remove_logo(self) -> None:
        self._connection.run(self._studio.looks.remove_logo())
