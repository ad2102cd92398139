"""Every method of `evaluate --compare`, against a corpus's gold.

python benchmarks/comparison.py [CORPUS ...] [--no-encoder] [--zeroshot USERS]
"""

import argparse

import polars as pl
from corpora import corpus, loaded

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENCODERS = {"catalonia_es": MULTILINGUAL, "dutch_mps": MULTILINGUAL}
PARTIES = {"democrat": "a supporter of the Democrats", "republican": "a supporter of the Republicans"}
DESCRIPTIONS = {
    "trump": {"favor": "in favour of Trump", "against": "against Trump"},
    "congress2018": PARTIES,
    "congress2022": PARTIES,
}
"""Only for the corpora in English, which is all that the default zero-shot model reads."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=["catalonia_es", "trump"])
    parser.add_argument("--no-encoder", action="store_true", help="leave out the MLP, and use the default features")
    parser.add_argument("--zeroshot", type=int, default=200, metavar="USERS", help="how many gold users it reads")
    options = parser.parse_args()
    for name in options.corpora:
        gold = corpus(name) / "gold.csv"
        with loaded(name) as study:
            study.propagate(corpus(name) / "seeds.csv")
            study.train()
            if options.zeroshot and name in DESCRIPTIONS:
                users = pl.read_csv(gold, infer_schema=False).sample(fraction=1, shuffle=True, seed=0)
                users.head(options.zeroshot).write_csv(study.path / "users.csv")
                study.zeroshot(DESCRIPTIONS[name], users=study.path / "users.csv")
            table = study.compare(gold, encoders=[] if options.no_encoder else [ENCODERS.get(name, ENGLISH)])
            print(f"### {name}\n\n{table.render('markdown')}\n", flush=True)


if __name__ == "__main__":
    main()
