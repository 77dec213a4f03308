"""What this machine and this installation offer."""

from pathlib import Path

import psutil

# (limit, statistics, the statistic that counts memory which cannot be reclaimed), for cgroups v2 and v1.
_CGROUP_FILES = [("memory.max", "memory.stat", "anon"), ("memory.limit_in_bytes", "memory.stat", "total_rss")]


def bundled(folder: str) -> Path:
    """Return a folder that ships with mvbench: inside an installed wheel, or beside a checkout's package."""
    package = Path(__file__).parent
    inside = package / "_bundled" / folder
    return inside if inside.is_dir() else package.parent / folder


def available_memory(root: Path = Path("/")) -> int:
    """Return the bytes that this process can still use, within the limits of its container or batch job."""
    free = [psutil.virtual_memory().available]
    if hasattr(psutil, "RLIMIT_AS"):  # as `ulimit -v` and some batch systems set it
        process = psutil.Process()
        if (allowed := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            free.append(allowed - process.memory_info().vms)
    for group in _control_groups(root):
        for limit_file, stat_file, used_key in _CGROUP_FILES:
            try:
                limit = int((group / limit_file).read_text(encoding="ascii"))
                words = (group / stat_file).read_text(encoding="ascii").split()
            except (OSError, ValueError):  # no such controller, or the limit is "max"
                continue
            free.append(limit - int(dict(zip(words[::2], words[1::2])).get(used_key, 0)))
    return min(free)


def oom_kills(root: Path = Path("/")) -> int:
    """Return how many processes Linux has ended for lack of memory since it started; 0 on other systems."""
    try:
        words = (root / "proc/vmstat").read_text(encoding="ascii").split()
    except OSError:
        return 0
    return int(dict(zip(words[::2], words[1::2])).get("oom_kill", 0))


def _control_groups(root: Path) -> list[Path]:
    """Return the folders of this process's memory cgroup and of its ancestors, which all limit it."""
    listing = root / "proc/self/cgroup"
    groups = []
    for line in listing.read_text(encoding="utf-8").splitlines() if listing.exists() else []:
        _, controller, path = line.split(":", 2)
        if controller in ("", "memory"):
            own = Path(path.lstrip("/"))
            groups += [root / "sys/fs/cgroup" / controller / part for part in (own, *own.parents)]
    return groups
