"""What `draftlab grade` needs: finding the files, running their code and scoring them."""
