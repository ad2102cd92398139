"""Generated debates with traps in them. A handle starts with its user's true group."""

import string

import numpy as np
import polars as pl

SEEDS = {"red": ["redseed"], "blue": ["blueseed"]}


def _word(stem, number):
    return stem + string.ascii_lowercase[number // 26] + string.ascii_lowercase[number % 26]


def group(name, size, *, voice=None, common="common", hashtags=None, posts=8, seed=0):
    """Users who mix `common` words with those of their `voice`, and retweet each other.

    `hashtags` gives the chance that a post has each. By default that is the group's own seed, now and then.
    """
    random, voice = np.random.default_rng([seed, *name.encode()]), voice or name
    hashtags = {f"{name}seed": 0.04} if hashtags is None else hashtags

    def post():
        words = [_word(common, n) for n in random.integers(200, size=6)]
        words += [_word(voice, n) for n in random.integers(25, size=2)]
        words += [f"#{tag}" for tag, chance in hashtags.items() if random.random() < chance]
        return (f"RT @{name}_{random.integers(size)}: " if random.random() < 0.3 else "") + " ".join(words)

    return _table((f"{name}_{user}", post()) for user in range(size) for _ in range(posts))


def two_sides(size=80):
    return pl.concat([group("red", size), group("blue", size)])


def ring(size, hashtag):
    """Accounts that write and retweet variations on one advert."""
    random, words = np.random.default_rng(0), ["win", "cash", "today", "click", "free", "offer", "prize", "bonus"]
    openings = [f"RT @bot_{random.integers(size)}: " if number % 2 else "" for number in range(6 * size)]
    return _table(
        (f"bot_{number // 6}", f"{opening}{' '.join(random.choice(words, 4))} #{hashtag}")
        for number, opening in enumerate(openings)
    )


def _table(rows):
    return pl.DataFrame(list(rows), ["screen_name", "text"], orient="row")


def trained(study, *tables, seeds=SEEDS):
    study.load(pl.concat(tables))
    study.propagate(seeds)
    return study.train()


def given(study, name, stance=None):
    """The share of a group that has this stance, or any."""
    users = study.stances()
    stances = users.loc[users["screen_name"].str.startswith(f"{name}_"), "stance"]
    return (stances == stance).mean() if stance else stances.notna().mean()
