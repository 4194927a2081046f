# The files that each part of a report is made from. A `target` of "" is the whole experiment.

FORMATS = (".tsv", ".md", ".tex")
# Tables that need more than a test's ordinary scores: where those go, and the text that they need.
EXTRA_SCORES = {
    "denoiser": ("scores-swapped", ""),
    "noise-ratio": ("scores-noise-ratio", CLEAN),
    "noise-kinds": ("scores-noise-kinds", VARIANTS),
    "noise-rates": ("scores-noise-rates", NOISED),
}


def view_of(target):
    return f"targets/{target}/" if target else ""


def table_names(target):
    built_in = [name for name in BUILT_IN if name != "claims" or EXPERIMENT.claims_of(target)]
    return [*EXPERIMENT.tables_of(target), *built_in]


def report_files(target=""):
    tables = [f"tables/{name}{ending}" for name in table_names(target) for ending in FORMATS]
    files = ["scores.tsv", "significance.tsv", "report.html", "figures", *tables]
    return [f"{OUT}/{view_of(target)}{file}" for file in files]


def in_results(pattern, cells):
    return [f"{OUT}/{pattern.format(*cell)}" for cell in cells]


def with_replicas(cells):
    return [(replica, test) for system, test in cells for replica in EXPERIMENT.replicas(system)]


def open_cells(target):
    return [cell for cell in EXPERIMENT.cells(target) if not EXPERIMENT.tests[cell[1]].blind]


def cells_shown(target, tables):
    shown = EXPERIMENT.cells_in(tables)
    return [cell for cell in EXPERIMENT.cells(target) if cell in shown]


def score_files(target):
    files = in_results("work/scores/{}/{}.json", with_replicas(EXPERIMENT.cells(target)))
    for kind, (stage, ending) in EXTRA_SCORES.items():
        tables = [table for table in EXPERIMENT.tables_of(target).values() if table.kind == kind]
        cells = [
            (s, t) for s, t in cells_shown(target, tables) if EXPERIMENT.translates(s, t + ending)
        ]
        seeded = cells if kind == "noise-kinds" else with_replicas(cells)
        files += in_results(f"work/{stage}/{{}}/{{}}.json", seeded)
    return files


def count_files(cells):
    return in_results("work/counts/{}/{}.npz", cells)


def verdict_files(target):
    return [f"{OUT}/{view_of(target)}{name}.tsv" for name in ("scores", "significance")]


def quoted_files(cells):
    """With the blind tests, so that their lines can be kept out."""
    tests = {test for _, test in cells} | (set(EXPERIMENT.tests) - set(EXPERIMENT.open_tests()))
    denoised = [cell for cell in cells if EXPERIMENT.denoises(cell[0])]
    return [
        *map(corpus_folder, sorted(tests)),
        *in_results("translations/{}/{}.txt", cells),
        *in_results("translations/{}/{}.denoised.txt", denoised),
    ]


def curve_files(target):
    scored = {system for system, _ in with_replicas(EXPERIMENT.cells(target)) if has_model(system)}
    line = {name for system in scored for name in EXPERIMENT.ancestry(system)}
    neural = sorted(name for name in line if EXPERIMENT.systems[name].kind in NEURAL)
    return [f"{OUT}/systems/{name}/model" for name in neural]


def table_files(target, name):
    table = EXPERIMENT.tables.get(name)
    if not table:
        return verdict_files(target) + curve_files(target)
    if table.kind == "corpora":
        return [f"{OUT}/work/statistics/{corpus}.json" for corpus in table.corpora]
    if table.kind == "noise":
        return [f"{OUT}/work/noise/{name}.json"]
    if table.kind == "outputs":
        return quoted_files(cells_shown(target, [table]))
    return verdict_files(target)


def figure_files(target):
    cells = open_cells(target)
    attending = [cell for cell in cells if cell[0] in EXPERIMENT.attending(target)]
    return [
        verdict_files(target)[0],
        *count_files(cells),
        *curve_files(target),
        *quoted_files(attending),
        *in_results("work/systems/{}/drafts/{}.jsonl", attending),
    ]


def page_files(target):
    cells, tables = EXPERIMENT.cells(target), EXPERIMENT.tables_of(target)
    scored = [system for system, _ in with_replicas(cells) if system != COPY_SOURCE]
    measured = [name for table in tables.values() for name in getattr(table, "corpora", [])]
    keys = [("corpora", name) for name in [*(test for _, test in cells), *measured]]
    used = EXPERIMENT.lineage(keys + [("systems", name) for name in scored])
    trained = [name for part, name in used if part == "systems" and EXPERIMENT.seen_by(name)]
    files = [
        f"{OUT}/{view_of(target)}figures",
        *(file for name in table_names(target) for file in table_files(target, name)),
        *quoted_files(open_cells(target)),
        *count_files(open_cells(target)),
        *(corpus_folder(name) for part, name in used if part == "corpora"),
        *(f"{OUT}/work/systems/{name}/train" for name in trained if name not in BORROWERS),
        *(f"{OUT}/systems/{name}/system.json" for name in scored if has_model(name)),
    ]
    return list(dict.fromkeys(files))
