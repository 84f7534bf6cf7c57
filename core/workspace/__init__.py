"""What each user has loaded and computed. Nothing in one workspace is reachable from another."""

from .cache import Cache, step
from .jobs import Job, JobPool
from .registry import Registry
from .workspace import Upload, Workspace

__all__ = ["Cache", "Job", "JobPool", "Registry", "Upload", "Workspace", "step"]
