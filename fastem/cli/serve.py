"""``fastem serve``."""

from typing import Any

import click

import fastem
from fastem import web
from fastem.cli import options


@click.command()
@options.model
@options.ner
@options.lexicon
@click.option("--host", default=web.HOST, show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=web.PORT, show_default=True, help="0 takes a free one."
)
@click.option("--domain", metavar="NAME", help="The corpus to follow, unless a request names another.")
@click.option(
    "--max-bytes", type=click.IntRange(1), default=web.MAX_BYTES, show_default=True, help="Of one request."
)
@click.option(
    "--allow-host", "allow_hosts", multiple=True, metavar="NAME", help="Answer to this host name too."
)
@click.option(
    "--allow-origin", "allow_origins", multiple=True, metavar="URL", help="Let this site's pages call it."
)
def serve(model: str | None, ner: str | None, lexicon: str | None, **settings: Any) -> None:
    """Run the REST service and its demo page."""
    web.serve(fastem.load(model, ner=ner, lexicon=lexicon), **settings)
