# The paper's figures and tables. One job draws all of an experiment's, to load matplotlib once.


rule exp1:
    input:
        tables=get_gathered_tables("exp1"),
        code=PLOTTING_CODE,
    output:
        get_figure_files("exp1", "Experiment 1: connectivity", ["figure_1", "figure_2"]),
    log:
        f"{LOGS}/exp1.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/figures.py"


use rule exp1 as exp2 with:
    input:
        tables=get_gathered_tables("exp2"),
        code=PLOTTING_CODE,
    output:
        get_figure_files("exp2", "Experiment 2: treatments", ["table_a", "table_c", "figure_a"]),
    log:
        f"{LOGS}/exp2.log",


use rule exp1 as exp3 with:
    input:
        tables=get_gathered_tables("exp3"),
        code=PLOTTING_CODE,
    output:
        get_figure_files(
            "exp3",
            "Experiment 3: accuracy",
            ["figure_3", "figure_4", "figure_5", "figure_6", "figure_b", "figure_c"],
        ),
    log:
        f"{LOGS}/exp3.log",


use rule exp1 as exp4 with:
    input:
        tables=get_gathered_tables("exp4"),
        code=PLOTTING_CODE,
    output:
        get_figure_files("exp4", "Experiment 4: running time", ["figure_7"]),
    log:
        f"{LOGS}/exp4.log",


use rule exp1 as description_length with:
    input:
        tables=get_gathered_tables("description_length"),
        code=PLOTTING_CODE,
    output:
        get_figure_files(
            "description_length", "Why SBMs disconnect", ["table_1", "figure_8", "table_flips"]
        ),
    log:
        f"{LOGS}/description_length.log",


use rule exp1 as exp5 with:
    input:
        tables=get_gathered_tables("exp5"),
        code=PLOTTING_CODE,
    output:
        get_figure_files("exp5", "Experiment 5: which method", ["figure_methods", "table_methods"]),
    log:
        f"{LOGS}/exp5.log",


use rule exp1 as exp6 with:
    input:
        tables=get_gathered_tables("exp6"),
        code=PLOTTING_CODE,
    output:
        get_figure_files("exp6", "Experiment 6: real networks", ["figure_real", "table_real"]),
    log:
        f"{LOGS}/exp6.log",
