"""`rollwright worker`."""

from pathlib import Path

import click

from ai_worker.supervisor import Supervisor
from engine_service.jobs.contract import CarrierError
from engine_service.processes.logs import configure_logs
from rollwright_cli.commands.options import flag, log_flags, redis_flags, usable_cores, weights_flag


@click.command()
@redis_flags
@flag(
    "--concurrency",
    type=click.IntRange(1, 1024),
    default=usable_cores,
    show_default="one for each core",
    metavar="N",
    help="How many jobs to run at once, each in its own process.",
)
@flag(
    "--health-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Touch this file twice a second while able to take jobs.",
)
@weights_flag
@log_flags
def command(
    redis_url: str | None,
    key_prefix: str,
    start_without_redis: bool,
    concurrency: int,
    health_file: Path | None,
    weights: tuple[str, ...],
    log_level: str,
    log_format: str,
) -> None:
    """Compute AI moves for the servers that share a Redis.

    SIGTERM or Ctrl-C stops it once the jobs in hand are done.
    """
    if not redis_url:
        raise click.ClickException("a worker needs --redis-url, such as redis://127.0.0.1:6379")
    configure_logs(log_level, log_format)
    try:
        Supervisor(
            redis_url, key_prefix, concurrency, health_file, start_without_redis, weights
        ).run()
    except CarrierError as error:
        raise click.ClickException(str(error)) from None
