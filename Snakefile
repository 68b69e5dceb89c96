# The workflow catalog requires the definition to be in workflow/.


include: "workflow/Snakefile"


rule default:  # an included file cannot set the default target
    default_target: True
    input:
        rules.all.input,
    localrule: True
