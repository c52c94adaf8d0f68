%% SPDX-License-Identifier: GPL-2.0-or-later
-module(calls).
-export([main/0]).

%% Enough garbage that the collector moves the stack.
main() ->
    io:format("~p~n", [lists:sum([X * X || X <- lists:seq(1, 100000)])]),
    erl_ddll:load(".", helper).
