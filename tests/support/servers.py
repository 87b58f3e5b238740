from harness.servers import *  # noqa: F403
