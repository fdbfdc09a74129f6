"""``fastem serve``."""

from typing import Any

import click

from fastem import web


@click.command()
@click.option("-m", "--model", metavar="MODEL", help="A model's folder. By default, the bundled model.")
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
def serve(**settings: Any) -> None:
    """Run the REST service and its demo page."""
    web.serve(**settings)
