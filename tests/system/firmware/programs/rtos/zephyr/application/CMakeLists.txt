cmake_minimum_required(VERSION 3.20)
project(application C)
include(../standin/zephyr.cmake)
target_sources(app PRIVATE main.c)
