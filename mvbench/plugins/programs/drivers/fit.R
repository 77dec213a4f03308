# Calls a method for mvbench. transfer.py has the format of the job and of the answer, and journal.py that of the journal.
# Nothing here is global or looks among the globals, which the method is free to remove or redefine.
local(envir = new.env(parent = baseenv()), {
  scratch <- Sys.getenv("MVBENCH_JOB")
  jit <- compiler::enableJIT(0) # compiling this script would take longer than running it

  take <- function(stream) {
    numbers <- function(count) readBin(stream, "double", count, endian = "little")
    head <- numbers(3)
    rows <- head[2]
    count <- head[3]
    shaped <- function(values) if (rows == 1) values else `dim<-`(values, c(rows, count))
    switch(head[1] + 1,
      NULL,
      shaped(numbers(rows * count)),
      shaped(numbers(rows * count) != 0),
      {
        entries <- matrix(numbers(3 * numbers(1)), ncol = 3)
        library("Matrix")
        Matrix::sparseMatrix(entries[, 1], entries[, 2], x = entries[, 3], dims = c(rows, count))
      },
      {
        text <- rawToChar(as.raw(numbers(count)))
        if (.Platform$OS.type == "windows") Encoding(text) <- "UTF-8"
        text
      },
      {
        items <- lapply(seq_len(count), function(i) take(stream))
        if (all(vapply(items, is.character, NA)) && all(lengths(items) == 1)) unlist(items) else items
      },
      {
        pairs <- lapply(seq_len(count), function(i) list(take(stream), take(stream)))
        `names<-`(lapply(pairs, `[[`, 2), vapply(pairs, `[[`, "", 1))
      }
    )
  }

  put <- function(stream, value) {
    numbers <- function(...) writeBin(as.double(c(...)), stream, endian = "little")
    if (is.list(value) && !is.null(names(value))) {
      numbers(6, 1, length(value))
      for (i in seq_along(value)) {
        put(stream, names(value)[i])
        put(stream, value[[i]])
      }
    } else if (is.character(value)) {
      bytes <- as.integer(charToRaw(enc2utf8(paste(value, collapse = " "))))
      numbers(4, 1, length(bytes), bytes)
    } else if (inherits(value, "sparseMatrix")) {
      entries <- Matrix::summary(methods::as(value * 1, "generalMatrix"))
      numbers(3, dim(value), nrow(entries), entries$i, entries$j, entries$x)
    } else if (is.numeric(value) || is.logical(value)) {
      numbers(1, NROW(value), length(value) / max(NROW(value), 1))
      numbers(value)
    } else if (inherits(value, "Matrix")) {
      put(stream, as.matrix(value))
    } else if (is.list(value) && all(lengths(value) == 1) && is.numeric(unlist(value))) {
      put(stream, unlist(value))
    } else {
      put(stream, paste("a value of class", class(value)[1]))
    }
  }

  gathered <- function(result, fields) {
    if (!is.list(result)) result <- list(labels = result)
    found <- Filter(length, unclass(result)[intersect(fields, names(result))])
    Map(names(found), found, f = function(name, value) {
      if (is.data.frame(value) && !startsWith(name, "history")) value <- as.matrix(value)
      if (is.factor(value) || (is.character(value) && length(value) > 1)) as.integer(factor(value)) else value
    })
  }

  open_file <- file
  note <- function(kind, names) {
    if (!is.character(names) || !length(names <- names[!is.na(names) & nzchar(names)])) return()
    journal <- open_file(file.path(scratch, "journal"), "ab")
    writeBin(c(rbind(kind, c(getwd(), "")[1], names)), journal)
    close(journal)
  }
  opened <- function(name, mode) {
    note(if (grepl("[wa]", mode)) "written" else if (grepl("^r[tb]?$", mode)) "read" else "read or written", name)
  }

  # Every reader and writer of base R goes through these functions. Each gets a note as its first statement.
  follow <- function() {
    connection <- bquote(.(opened)(description, open))
    notes <- list(
      file = connection, gzfile = connection, bzfile = connection, xzfile = connection,
      dyn.load = bquote(.(note)("read", x)),
      file.exists = bquote(.(note)("path", c(...))),
      dir.exists = bquote(.(note)("path", paths)),
      file.rename = bquote(.(note)("written", c(from, to))),
      file.copy = bquote({ .(note)("read or written", from); .(note)("written", to) }),
      # Packages that read a file in C, such as data.table, readr and Rcpp, first call one of these two.
      file.info = bquote(.(note)("read or written", c(...))),
      normalizePath = bquote(.(note)("read or written", path)),
      Sys.glob = bquote(.(note)("pattern", paths)),
      list.files = bquote(.(note)(if (recursive) "listings" else "listing", path)),
      system = bquote(.(note)("program", "system")),
      system2 = bquote(.(note)("program", "system"))
    )
    notes$dir <- notes$list.files
    note("own", c(R.home(), normalizePath(.libPaths())))
    for (name in names(notes)) {
      noting <- get(name, baseenv())
      body(noting) <- call("{", notes[[name]], body(noting))
      unlockBinding(name, baseenv())
      assign(name, noting, baseenv())
    }
  }

  fit <- function() {
    stream <- open_file(file.path(scratch, "job"), "rb")
    job <- take(stream)
    close(stream)
    options(device = function(...) grDevices::pdf(NULL), warn = 1) # a plot would leave Rplots.pdf behind
    setwd(job$folder)
    follow()
    compiler::enableJIT(jit)
    seed <- job$seed %% 2^31
    set.seed(seed)
    assign("ofile", file.path(job$folder, job$file), sys.frame(1)) # where many scripts look for their own path
    has_bom <- identical(readBin(job$file, "raw", 3), as.raw(c(0xef, 0xbb, 0xbf)))
    source(job$file, encoding = if (has_bom) "UTF-8-BOM" else getOption("encoding"))
    method <- get(job$name, globalenv(), mode = "function")
    taken <- names(formals(method))
    given <- c(job$values, job$named[names(job$named) %in% taken | "..." %in% taken])
    # The call holds names, not values, so that an error's message does not print the views.
    names(given)[seq_along(job$values)] <- c(".X", ".k")[seq_along(job$values)]
    arguments <- lapply(names(given), as.name)
    names(arguments) <- replace(names(given), seq_along(job$values), "")
    call <- as.call(c(as.name(job$name), arguments))
    set.seed(seed)
    started <- Sys.time()
    result <- eval(call, given, globalenv())
    seconds <- as.double(Sys.time()) - as.double(started)
    compiler::enableJIT(0)
    note("path", vapply(setdiff(loadedNamespaces(), "base"), getNamespaceInfo, "", "path")) # also those from before
    list(seconds = seconds, found = gathered(result, job$fields))
  }

  calls <- NULL
  answer <- tryCatch(
    withCallingHandlers(fit(), error = function(failure) calls <<- sys.calls()),
    error = function(failure) {
      text <- conditionMessage(failure)
      message("\nerror: ", text)
      shown <- vapply(calls, function(call) deparse(call, nlines = 1)[1], "")
      own <- max(0, which(shown %in% c("fit()", "eval(call, given, globalenv())")))
      for (call in rev(shown[seq_along(shown) > own & !grepl("^(\\.handleSimpleError|h\\(|\\(function)", shown)])) {
        message("  in ", call)
      }
      # R has no class for this error.
      lack <- sub("%.*", "", gettext("cannot allocate vector of size %0.1f Gb", domain = "R"))
      list(error = text, out_of_memory = startsWith(text, lack))
    }
  )
  stream <- open_file(file.path(scratch, "answer"), "wb")
  put(stream, answer)
  close(stream)
  invisible(file.create(file.path(scratch, "done")))
})
