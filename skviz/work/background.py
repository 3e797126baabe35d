from skviz.work.jobs import foreground

__all__ = ["foreground"]
