"""The buttons Mine and Not mine, which the queue, the stage and the Library show for a recovered result."""

from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.widgets.notice import Offer

UNCONFIRMED = "Recovered after a lost reply, so it may be a colleague's. No later work uses it until you say."


def confirmation_offers(link: StudioLink, job_id: str) -> list[Offer]:
    mine: Offer = ("Mine", lambda: spawn(link.run(link.studio.organization.confirm(job_id))))
    return [mine, not_mine_offer(link, job_id)]


def not_mine_offer(link: StudioLink, job_id: str) -> Offer:
    return "Not mine", lambda: spawn(link.run(link.studio.organization.not_mine(job_id)))
