"""How the finder learns, from pictures that we make up. Start with ../scenes.py and trainer.py."""
