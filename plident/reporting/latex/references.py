"""The works that a report may cite. Each document lists those that it does cite."""

import re

WORKS = {
    "allman": r"E.~S. Allman, C.~Matias and J.~A. Rhodes, \emph{Identifiability of parameters in "
    r"latent structure models with many observed variables}, Ann. Statist. \textbf{37} (2009), "
    "3099--3132.",
    "chiantini": r"L.~Chiantini and C.~Ciliberto, \emph{Weakly defective varieties}, "
    r"Trans. Amer. Math. Soc. \textbf{354} (2002), 151--178.",
    "gormley": r"I.~C. Gormley and T.~B. Murphy, \emph{Exploring voting blocs within the Irish "
    r"electorate: a mixture modeling approach}, J. Amer. Statist. Assoc. \textbf{103} (2008), "
    "1014--1027.",
    "krawczyk": r"R.~Krawczyk, \emph{Newton-Algorithmen zur Bestimmung von Nullstellen mit "
    r"Fehlerschranken}, Computing \textbf{4} (1969), 187--201.",
    "kruskal": r"J.~B. Kruskal, \emph{Three-way arrays: rank and uniqueness of trilinear "
    "decompositions, with application to arithmetic complexity and statistics}, "
    r"Linear Algebra Appl. \textbf{18} (1977), 95--138.",
    "luce": r"R.~D. Luce, \emph{Individual Choice Behavior: A Theoretical Analysis}, Wiley, 1959.",
    "massarenti": r"A.~Massarenti and M.~Mella, \emph{Bronowski's conjecture and the "
    r"identifiability of projective varieties}, Duke Math. J. \textbf{173} (2024), 3293--3316; "
    "arXiv:2210.13524.",
    "plackett": r"R.~L. Plackett, \emph{The analysis of permutations}, "
    r"J. Roy. Statist. Soc. Ser.~C \textbf{24} (1975), 193--202.",
    "rump": r"S.~M. Rump, \emph{Verification methods: rigorous results using floating-point "
    r"arithmetic}, Acta Numer. \textbf{19} (2010), 287--449.",
    "vandermeulen": r"R.~A. Vandermeulen and C.~D. Scott, \emph{On the identifiability of mixture "
    r"models from grouped samples}, arXiv:1502.06644, 2015.",
    "zhao": r"Z.~Zhao, P.~Piech and L.~Xia, \emph{Learning mixtures of Plackett-Luce models}, "
    r"Proceedings of the 33rd International Conference on Machine Learning, JMLR W\&CP "
    r"\textbf{48}, 2016.",
    "zhaoxia": r"Z.~Zhao and L.~Xia, \emph{Learning mixtures of Plackett-Luce models from "
    r"structured partial orders}, Advances in Neural Information Processing Systems "
    r"\textbf{32}, 2019.",
}

_CITATION = re.compile(r"\\cite(?:\[[^]]*\])?\{([^}]*)\}")


def bibliography(source: str) -> str:
    """The list of references for a document."""
    cited = {key.strip() for keys in _CITATION.findall(source) for key in keys.split(",")}
    if not cited:
        return ""
    items = "".join(f"\\bibitem{{{key}}} {WORKS[key]}\n" for key in sorted(cited))
    return f"\\begin{{thebibliography}}{{9}}\n{items}\\end{{thebibliography}}\n"
