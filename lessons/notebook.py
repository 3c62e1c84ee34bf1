"""What a notebook that stands alone needs, once the project has been installed."""

import os
import shutil
import sysconfig
from pathlib import Path

from lessons.course import THREE
from lessons.exercises.checks import speak_chinese


def set_up(is_chinese: bool = False) -> None:
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    if not Path("3.png").exists():
        shutil.copy(THREE, "3.png")
    if is_chinese:
        speak_chinese()
