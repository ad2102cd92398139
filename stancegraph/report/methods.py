"""A methods paragraph for a paper, from the record of what was run."""

from stancegraph.cypher.runs import Run
from stancegraph.polarization.polarize import stored_polarization
from stancegraph.presets import DECIDED_ABOVE
from stancegraph.report.finding import macro_f1
from stancegraph.report.sources import Sources
from stancegraph.text import counted

REFERENCES = {
    "Chen et al. 2021": "Chen, Salloum, Gronow, Ylä-Anttila and Kivelä (2021). Polarization of climate politics "
    "results from partisan sorting: evidence from Finnish Twittersphere. Global Environmental Change 71.",
    "Darwish et al. 2020": "Darwish, Stefanov, Aupetit and Nakov (2020). Unsupervised user stance detection on "
    "Twitter. ICWSM.",
    "Garimella et al. 2018": "Garimella, De Francisci Morales, Gionis and Mathioudakis (2018). Quantifying "
    "controversy on social media. ACM Transactions on Social Computing 1(1).",
    "Krackhardt and Stern 1988": "Krackhardt and Stern (1988). Informal networks and organizational crises: an "
    "experimental simulation. Social Psychology Quarterly 51(2).",
    "Melton et al. 2024": "Melton, Reid, Terejanu and Krishnan (2024). Two-stage stance labeling: user-hashtag "
    "heuristics with graph neural networks. arXiv:2404.10228.",
    "Nigam et al. 2000": "Nigam, McCallum, Thrun and Mitchell (2000). Text classification from labeled and unlabeled "
    "documents using EM. Machine Learning 39.",
    "Tyagi et al. 2020": "Tyagi, Uyheng and Carley (2020). Affective polarization in online climate change "
    "discourse on Twitter. ASONAM.",
}
_NETWORKS = {"sage": "GraphSAGE", "gat": "graph attention (GAT)", "gin": "graph isomorphism (GIN)"}
_ENSEMBLE = (
    "It learnt from the labels and from the users whom a semi-supervised naive Bayes model (Nigam et al. 2000) placed "
    "clearly. Its scores were added to those of that model, of a logistic regression on each user's own text, and of "
    "belief propagation over the retweet network, and were calibrated on held-out labels (AUC {auc:.2f}) with taking "
    "no side as a further outcome. Shares are sums of these probabilities. "
)
_FILTERS = ("keywords", "since", "until", "languages", "sample")
_TOOLS = {"neo4j": "Neo4j", "torch": "PyTorch", "torch-geometric": "PyTorch Geometric", "scikit-learn": "scikit-learn"}


def methods(sources: Sources) -> tuple[str, list[str]]:
    """The paragraph, and the works that it cites. It names no file, as a file's name may be a person's."""
    runs, measured = sources.runs, stored_polarization(sources.runs, sources.partition)
    steps = [
        (runs.current("propagate"), _propagation),
        (runs.current("cluster"), _clustering),
        (runs.current("name clusters"), _naming),
        (runs.current("train"), _training),
        (runs.current("evaluate"), _evaluation),
        (measured if measured and measured.figures["edges"] else None, _polarization),
    ]
    versions = (sources.partition.run or runs.require("load")).versions
    tools = ", ".join(f"{title} {versions[name]}" for name, title in _TOOLS.items() if name in versions)
    sentences = [_data(sources), *(describe(run) for run, describe in steps if run)]
    paragraph = " ".join([*sentences, f"We used stancegraph {versions.get('stancegraph', '')} ({tools})."])
    return paragraph, [reference for key, reference in REFERENCES.items() if key in paragraph]


def _data(sources: Sources) -> str:
    kind = "generated post" if sources.graph.folder.settings.generated else "post"
    text = (
        f"We analysed {counted(int(sources.authors['posts'].sum()), kind)} by {counted(len(sources.authors), 'author')}"
    )
    loads = [run.settings for run in sources.runs.all if run.step == "load" and run.complete]
    filters = dict.fromkeys(
        f"{name}: {', '.join(value) if isinstance(value, list) else value}"
        for settings in loads
        for name, value in settings.items()
        if value and name in _FILTERS
    )
    located = ["profile location"] if any(settings.get("location") for settings in loads) else []
    text += f", selected by {'; '.join([*filters, *located])}." if filters or located else "."
    if excluded := int((~sources.partition.included).sum()):
        text += f" We left out {counted(excluded, 'listed account')}."
    return text + (" Some people's data was erased from the study." if sources.graph.folder.settings.erased else "")


def _propagation(run: Run) -> str:
    settings = run.settings
    seeds = "; ".join(
        f"“{side}”: {', '.join(f'#{tag}' for tag, its in settings['seeds'].items() if its == side)}"
        for side in settings["sides"]
    )
    rule = "" if settings["preset"] == "paper" else ", under a stricter rule against drift"
    blocked = f" Barred from any side were #{', #'.join(settings['blocked'])}." if settings["blocked"] else ""
    return (
        f"From seed hashtags ({seeds}), labels were propagated between users and hashtags (Melton et al. 2024){rule}, "
        f"which reached {counted(sum(run.figures['users'].values()), 'user')} in "
        f"{counted(len(run.figures['rounds']), 'round')}.{blocked}"
    )


def _clustering(run: Run) -> str:
    settings, figures = run.settings, run.figures
    return (
        f"The {figures['users']:,} most active users were clustered after Darwish et al. 2020, by their "
        f"{' and '.join(figures['features'])} (method {settings['method']}, projection {settings['projection']}, "
        f"random seed {settings['random_seed']}), which gave {counted(len(figures['clusters']), 'cluster')}."
    )


def _naming(run: Run) -> str:
    users = ", ".join(f"“{side}” ({counted(users, 'user')})" for side, users in run.figures["users"].items())
    return f"We named the clusters as sides: {users}."


def _training(run: Run) -> str:
    settings = run.settings
    is_paper, has_encoder = settings["preset"] == "paper", settings["encoder"] != "none"
    diagnostics = run.figures.get("diagnostics")
    ringed = sum(ring["users"] for ring in diagnostics["rings"]) if diagnostics else 0
    given = {"labels": "a file of known sides", "profile_rules": "profile rules", "retweet_threshold": "retweets"}
    sources = " and ".join(title for name, title in given.items() if settings[name])
    features = (
        []
        if is_paper and has_encoder
        else ["TF-IDF of users' hashtags, words, profiles and the accounts that they retweet or address"]
    )
    features += [f"mean {settings['encoder']} embeddings"] if has_encoder else []
    return "".join(
        [
            f"A {_NETWORKS[settings['model']]} network on the graph of users' interactions",
            f", with edges signed by {settings['sentiment']}," if settings["sentiment"] != "none" else "",
            f" was trained on {counted(sum(run.figures['labelled'].values()), 'labelled user')}",
            f", including those labelled by {sources}" if sources else "",
            f" (random seed {settings['random_seed']}). Its features were {', and '.join(features)}. ",
            _ENSEMBLE.format(auc=diagnostics["held_out_auc"]) if diagnostics else "",
            "" if is_paper or diagnostics else "Its scores were added to a text model's and to belief propagation's. ",
            f"We left out {counted(ringed, 'coordinated account')}. " if ringed else "",
            f"Users whose likeliest side had a probability of {DECIDED_ABOVE[settings['preset']]} "
            "or less were left undecided.",
        ]
    )


def _evaluation(run: Run) -> str:
    figures = run.figures
    users = counted(figures["users"], "user")
    if not figures["from_sample"]:
        return f"Against {users} with known sides, macro-F1 of the likeliest side was {macro_f1(figures)}."
    agreement = "" if figures["kappa"] is None else f" (Cohen's kappa {figures['kappa']:.2f})"
    return (
        f"A stratified random sample was labelled by {counted(figures['coders'], 'coder')}{agreement}. Against the "
        f"{users} whom that put on a side, the weighted macro-F1 of the likeliest side was {macro_f1(figures)}."
    )


def _polarization(run: Run) -> str:
    settings = run.settings
    shuffles = counted(run.figures["shuffles"], "degree-preserving shuffle")
    baselines = [f"its mean over {shuffles}"] if run.figures["shuffles"] else []
    baselines += ["its value under labels from users' own text alone"] if run.figures["text_only"] else []
    beside = f", each beside {' and '.join(baselines)}" if baselines else ""
    tone = f" Affective polarization (Tyagi et al. 2020) used the sentiment model {settings['sentiment']}."
    return (
        f"Polarization was measured on the undirected, unweighted graph of ties ({', '.join(run.figures['by_type'])}) "
        "among users with a side, by random-walk controversy (Garimella et al. 2018), the E-I index "
        f"(Krackhardt and Stern 1988), its adaptive form (Chen et al. 2021) and modularity{beside}."
        f"{tone if settings['sentiment'] else ''}"
    )
